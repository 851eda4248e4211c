package dev.muster.routed.shared;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes tagged messages from member to member: daemons, or Java ranks.
 *
 * <p>Where the tree heals, a sender keeps each routed message until it is confirmed, and sends it again by every new set
 * of routes. Relays drop what was sent by older routes, so a receiver never sees a later message across a gap.
 */
public final class Router implements Messenger {
    public static final int HEAD = 0;

    private static final String RECEIPT = "receipt";

    /** How many frames have crossed a link in each lane and direction. A frame's number shows a repeat. */
    private static final class Link {
        final long[] sent = new long[2];
        final long[] received = new long[2];
        boolean introduced;
    }

    private final Node node;
    private final Mailboxes mailboxes;
    private final Map<Integer, Link> links = new HashMap<>();
    private final Set<Integer> ignored = new HashSet<>();
    private @Nullable Outbox outbox;
    private @Nullable Receipts receipts;
    private @Nullable Transport transport;
    private @Nullable Routes routes;
    private Directory directory = Directory.NONE;

    public Router(Node node) {
        this.node = node;
        this.mailboxes = new Mailboxes(node.loop());
    }

    /** A daemon that is alone needs none. */
    public void useTransport(Transport transport) {
        this.transport = transport;
    }

    /** From here on no message is lost with a relay, provided that every member gets routes around it. */
    public void outliveRelays() {
        Outbox kept = new Outbox();
        outbox = kept;
        // A receipt follows the tree, so the head needs no connection to each sender. If it is lost, its letters come
        // again.
        receipts = new Receipts(
                node.loop(),
                (sender, receipt) ->
                        route(Lane.CONTROL, new Envelope(sender, Ranges.NONE, self(), 0, 0, RECEIPT, receipt)));
        listen(RECEIPT, (receiver, receipt) -> Receipts.read(receiver, receipt, kept));
    }

    /** Until this is called, only {@link #sendToNeighbour} works. Children must get new routes before {@link #resend}. */
    public void useRoutes(Routes routes, Directory directory) {
        this.routes = routes;
        this.directory = directory;
    }

    /** Sends again, by the present routes, all that is not confirmed. */
    public void resend() {
        if (outbox != null) {
            outbox.review(
                    directory::isPresent,
                    (to, letter) -> route(
                            letter.lane(),
                            new Envelope(
                                    to,
                                    Ranges.NONE,
                                    self(),
                                    letter.number(),
                                    directory.era(),
                                    letter.tag(),
                                    letter.message())));
        }
    }

    /** Starts afresh with a peer, which is now another process. */
    public void meetAgain(int peer) {
        links.remove(peer);
        introduce(peer);
    }

    /** Drops all that still comes from a member which counts as lost. */
    public void ignore(int member) {
        ignored.add(member);
    }

    /** Tells the handler of each tag that has messages and no receiver, now and from now on. */
    public void whenUnheard(Consumer<String> handler) {
        mailboxes.whenUnheard(handler);
    }

    /** Drops the receivers, and the waiting messages, of the tags that start so. */
    public void forget(String prefix) {
        mailboxes.forget(prefix);
    }

    public boolean isParent(int daemon) {
        return routes != null && self() != HEAD && routes.parent(self()) == daemon;
    }

    @Override
    public int self() {
        return node.self().rank();
    }

    @Override
    public Routes routes() {
        return requireNonNull(routes, "the daemons are not wired up yet");
    }

    @Override
    public boolean reachesAnyPeer() {
        return transport == null || transport.reachesAnyPeer();
    }

    @Override
    public String rackOf(int member) {
        return member < directory.size() ? directory.rack(member) : "";
    }

    @Override
    public void listen(String tag, Receiver receiver) {
        mailboxes.listen(tag, receiver);
    }

    @Override
    public void send(int to, String tag, Lane lane, Bytes message) {
        if (to == self()) {
            deliverLater(tag, message);
        } else if (directory.isPresent(to)) {
            if (receipts != null) {
                receipts.sendingTo(to);
            }
            long number = outbox == null ? 0 : outbox.keep(new int[] {to}, lane, tag, message);
            route(lane, new Envelope(to, Ranges.NONE, self(), number, directory.era(), tag, message));
        }
    }

    @Override
    public void sendDirect(int to, String tag, Lane lane, Bytes message) {
        if (to == self() || !reachesAnyPeer()) {
            send(to, tag, lane, message);
        } else if (directory.isPresent(to)) {
            transmit(to, lane, plain(to, tag, message));
        }
    }

    public void sendToNeighbour(int neighbour, String tag, Bytes message) {
        if (neighbour == self()) {
            deliverLater(tag, message);
        } else {
            transmit(neighbour, Lane.CONTROL, plain(neighbour, tag, message));
        }
    }

    /** It is not sent again when a relay is lost. */
    @Override
    public void broadcast(String tag, Lane lane, Bytes message) {
        route(lane, new Envelope(Envelope.EVERYONE_BELOW, Ranges.NONE, self(), 0, 0, tag, message));
        deliverLater(tag, message);
    }

    /** Sends a message down the tree to some of the members at and below this one, once over each link. */
    public void multicast(Ranges members, String tag, Lane lane, Bytes message) {
        long number = outbox == null ? 0 : outbox.keep(othersPresent(members), lane, tag, message);
        int to = members.size() == routes().size() ? Envelope.EVERYONE_BELOW : Envelope.SOME_BELOW;
        route(lane, new Envelope(to, members, self(), number, directory.era(), tag, message));
        if (members.contains(self())) {
            deliverLater(tag, message);
        }
    }

    public void received(int peer, Bytes frame) {
        WireReader in = new WireReader(frame);
        boolean bulk = in.flag();
        long number = in.number();
        long[] received = link(peer).received;
        if (number < received[bulk ? 1 : 0]) {
            return;
        }
        received[bulk ? 1 : 0] = number + 1;
        Lane lane = bulk ? Lane.BULK : Lane.CONTROL;
        Envelope envelope = Envelope.read(in);
        if (!ignored.isEmpty() && (ignored.contains(peer) || ignored.contains(envelope.from()))) {
            return;
        }
        boolean kept = envelope.number() != 0;
        if (envelope.to() != self() && (!kept || envelope.era() == directory.era())) {
            route(lane, envelope);
        }
        if (envelope.isFor(self())
                && (!kept
                        || requireNonNull(receipts).isNew(envelope.from(), lane, envelope.number(), frame.length()))) {
            mailboxes.deliver(envelope.from(), envelope.tag(), new WireReader(envelope.message()));
        }
    }

    private void route(Lane lane, Envelope envelope) {
        if (envelope.to() < Envelope.SOME_BELOW) {
            if (directory.isPresent(envelope.to())) {
                transmit(routes().nextHop(self(), envelope.to()), lane, envelope.encode());
            }
            return;
        }
        int[] children = routes().children(self());
        if (children.length > 0) {
            Bytes encoded = envelope.encode();
            for (int child : envelope.to() == Envelope.SOME_BELOW ? childrenTowards(envelope.some()) : children) {
                transmit(child, lane, encoded);
            }
        }
    }

    private int[] childrenTowards(Ranges members) {
        Set<Integer> children = new HashSet<>();
        for (int member : othersPresent(members)) {
            int below = member;
            while (below > self() && routes().parent(below) != self()) {
                below = routes().parent(below);
            }
            if (below > self()) {
                children.add(below);
            }
        }
        return Ranges.of(children).toArray();
    }

    private int[] othersPresent(Ranges members) {
        int[] all = members.toArray();
        int count = 0;
        for (int member : all) {
            if (member != self() && directory.isPresent(member)) {
                all[count++] = member;
            }
        }
        return Arrays.copyOf(all, count);
    }

    private Bytes plain(int to, String tag, Bytes message) {
        return new Envelope(to, Ranges.NONE, self(), 0, 0, tag, message).encode();
    }

    private void transmit(int peer, Lane lane, Bytes envelope) {
        introduce(peer);
        boolean bulk = lane == Lane.BULK;
        Bytes frame = new WireWriter()
                .flag(bulk)
                .number(link(peer).sent[bulk ? 1 : 0]++)
                .rest(envelope)
                .toBytes();
        requireNonNull(transport).send(directory.name(peer), lane, frame);
    }

    /** The transport hears only of the peers that this member speaks to. */
    private void introduce(int peer) {
        Link link = link(peer);
        if (!link.introduced && peer < directory.size() && directory.isPresent(peer)) {
            link.introduced = true;
            requireNonNull(transport).learn(directory.name(peer), directory.contact(peer));
        }
    }

    private Link link(int peer) {
        return links.computeIfAbsent(peer, _ -> new Link());
    }

    private void deliverLater(String tag, Bytes message) {
        node.loop().post(() -> mailboxes.deliver(self(), tag, new WireReader(message)));
    }
}
