package dev.muster.oob.tcp;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.oob.framing.FrameQueue;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that this process has of another: its addresses, the frames that wait for it, and at most one connection. */
final class Peer {
    private final TcpContext context;
    private final ProcessName name;
    private final Transport.Listener listener;
    private final Bytes ownContact;
    private List<InetSocketAddress> addresses = List.of();
    private FrameQueue forNextLink = new FrameQueue();
    private @Nullable Dial dial;
    private @Nullable TcpLink link;
    private long connectedNs;
    private boolean met;
    private boolean flushPosted;
    private boolean lost;

    Peer(TcpContext context, ProcessName name, Transport.Listener listener, Bytes ownContact) {
        this.context = context;
        this.name = name;
        this.listener = listener;
        this.ownContact = ownContact;
    }

    ProcessName name() {
        return name;
    }

    Bytes ownContact() {
        return ownContact;
    }

    /** Whether there has been a connection, and no loss since. */
    boolean wasMet() {
        return met;
    }

    boolean isConnected() {
        return link != null;
    }

    boolean isIdle() {
        return link != null && link.isIdle();
    }

    void learn(List<InetSocketAddress> addresses) {
        this.addresses = addresses;
        lost = false;
    }

    void send(Lane lane, Bytes frame) {
        if (lost) {
            return;
        }
        FrameQueue queue = Objects.requireNonNullElse(link == null ? null : link.queue(), forNextLink);
        boolean wasIdle = queue.isEmpty();
        TcpLink.enqueue(queue, lane, frame);
        context.pool().used(this);
        // Otherwise a dial or a full socket is awaited.
        if (wasIdle) {
            postFlush();
        }
    }

    /** Of two connections that cross, both sides keep the one that the lower name dialled. */
    Verdict judgeIncoming(long greetedNs) {
        if (lost) {
            return Verdict.GIVEN_UP;
        }
        boolean oursWins =
                dial != null && dial.isCommitted() && isBelow(context.node().self(), name);
        // The peer dropped this dial for a connection that may have come and gone since.
        boolean overtaken = met && greetedNs - connectedNs < 0;
        return (link != null && !link.isSpent()) || oursWins || overtaken ? Verdict.DUPLICATE : Verdict.ACCEPTED;
    }

    /** The pool has a place for it. */
    void dial() {
        dial = new Dial(context, this);
        dial.start(addresses);
    }

    void connected(Connection proven) {
        context.log().debug("connected to {}", name);
        hangUp();
        met = true;
        connectedNs = context.loop().nowNs();
        TcpLink fresh = new TcpLink(context, this, proven, forNextLink);
        link = fresh;
        forNextLink = new FrameQueue();
        context.pool().opened(this);
        fresh.flush();
    }

    void received(Bytes frame) {
        context.pool().used(this);
        listener.received(name, frame);
    }

    /** The pool needs its place. */
    void leave() {
        requireNonNull(link).leave();
    }

    void heardFarewell(Bytes contact) {
        addresses = Contact.parse(contact);
        context.pool().closing(this);
    }

    void parted() {
        context.log().debug("closed the connection to {} by agreement", name);
        hangUp();
        postFlush();
    }

    void lose(String reason) {
        release();
        listener.lost(name, reason);
    }

    void loseUnanswered(String reason) {
        release();
        listener.unanswered(name, reason);
    }

    /** Hands the system what it takes of the waiting frames, and tells the listener nothing. */
    void close() {
        if (link != null) {
            link.lastFlush();
        }
        release();
    }

    /** Posted, so that all the frames of this turn share a write. */
    private void postFlush() {
        if (!flushPosted) {
            flushPosted = true;
            context.loop().post(this::flushOrDial);
        }
    }

    private void flushOrDial() {
        flushPosted = false;
        if (link != null) {
            link.flush();
        } else if (dial == null && !forNextLink.isEmpty()) {
            if (addresses.isEmpty()) {
                lose("it has not connected, and its address is not known");
            } else {
                context.pool().awaitPlace(this);
            }
        }
    }

    private void release() {
        lost = true;
        met = false;
        hangUp();
        forNextLink = new FrameQueue();
    }

    private void hangUp() {
        if (dial != null) {
            dial.cancel();
            dial = null;
        }
        if (link != null) {
            link.close();
            link = null;
        }
        context.pool().forget(this);
    }

    private static boolean isBelow(ProcessName a, ProcessName b) {
        return Arrays.compare(new int[] {a.job(), a.rank(), a.epoch()}, new int[] {b.job(), b.rank(), b.epoch()}) < 0;
    }
}
