package dev.muster.routed.shared;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes tagged messages from member to member: daemons, or Java ranks. One whose tag has no receiver yet waits for it. */
public final class Router implements Messenger {
    public static final int HEAD = 0;

    private static final int EVERYONE_BELOW = Integer.MAX_VALUE;

    private record Early(int from, WireReader message) {}

    /** How many frames have crossed a link in each lane and direction. A frame's number shows a repeat. */
    private static final class Link {
        final long[] sent = new long[2];
        final long[] received = new long[2];
        boolean introduced;
    }

    private final Node node;
    private final Map<String, Receiver> receivers = new HashMap<>();
    private final Map<String, Deque<Early>> early = new LinkedHashMap<>();
    private final Map<Integer, Link> links = new HashMap<>();
    private Consumer<String> unheard = tag -> {};
    private @Nullable Transport transport;
    private @Nullable Routes routes;
    private Directory directory = Directory.NONE;

    public Router(Node node) {
        this.node = node;
    }

    /** A daemon that is alone needs none. */
    public void useTransport(Transport transport) {
        this.transport = transport;
    }

    /** Until this is called, only {@link #sendToNeighbour} works. */
    public void useRoutes(Routes routes, Directory directory) {
        this.routes = routes;
        this.directory = directory;
    }

    /** Starts afresh with a peer, which is now another process. */
    public void meetAgain(int peer) {
        links.remove(peer);
        introduce(peer);
    }

    /** Tells the handler of each tag that has messages and no receiver, now and from now on. */
    public void whenUnheard(Consumer<String> handler) {
        unheard = handler;
        List.copyOf(early.keySet()).forEach(handler);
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
        if (receivers.putIfAbsent(tag, receiver) != null) {
            throw new IllegalArgumentException("the tag " + tag + " has a receiver already");
        }
        if (early.containsKey(tag)) {
            node.loop().post(() -> {
                for (Early message : requireNonNull(early.remove(tag))) {
                    receiver.received(message.from, message.message);
                }
            });
        }
    }

    @Override
    public void send(int to, String tag, Lane lane, Bytes message) {
        if (to == self()) {
            deliverLater(tag, message);
        } else {
            transmit(routes().nextHop(self(), to), lane, envelope(to, tag, message));
        }
    }

    @Override
    public void sendDirect(int to, String tag, Lane lane, Bytes message) {
        if (to != self() && reachesAnyPeer()) {
            transmit(to, lane, envelope(to, tag, message));
        } else {
            send(to, tag, lane, message);
        }
    }

    public void tellHead(String tag, WireWriter message) {
        send(HEAD, tag, Lane.CONTROL, message.toBytes());
    }

    public void sendToNeighbour(int neighbour, String tag, Bytes message) {
        if (neighbour == self()) {
            deliverLater(tag, message);
        } else {
            transmit(neighbour, Lane.CONTROL, envelope(neighbour, tag, message));
        }
    }

    @Override
    public void broadcast(String tag, Lane lane, Bytes message) {
        passDown(lane, envelope(EVERYONE_BELOW, tag, message));
        deliverLater(tag, message);
    }

    public void received(int peer, Bytes frame) {
        WireReader link = new WireReader(frame);
        boolean bulk = link.flag();
        long number = link.number();
        long[] received = link(peer).received;
        if (number < received[bulk ? 1 : 0]) {
            return;
        }
        received[bulk ? 1 : 0] = number + 1;
        Lane lane = bulk ? Lane.BULK : Lane.CONTROL;
        Bytes envelope = link.rest();
        WireReader in = new WireReader(envelope);
        int to = in.integer();
        if (to == EVERYONE_BELOW) {
            passDown(lane, envelope);
        } else if (to != self()) {
            transmit(routes().nextHop(self(), to), lane, envelope);
            return;
        }
        deliver(in.integer(), in.text(), new WireReader(in.rest()));
    }

    private Bytes envelope(int to, String tag, Bytes message) {
        return new WireWriter()
                .number(to)
                .number(self())
                .text(tag)
                .rest(message)
                .toBytes();
    }

    private void passDown(Lane lane, Bytes envelope) {
        for (int child : routes().children(self())) {
            transmit(child, lane, envelope);
        }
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

    /** The transport hears only of the peers that this daemon speaks to. */
    private void introduce(int peer) {
        Link link = link(peer);
        if (!link.introduced && peer < directory.size()) {
            link.introduced = true;
            requireNonNull(transport).learn(directory.name(peer), directory.contact(peer));
        }
    }

    private Link link(int peer) {
        return links.computeIfAbsent(peer, _ -> new Link());
    }

    private void deliverLater(String tag, Bytes message) {
        node.loop().post(() -> deliver(self(), tag, new WireReader(message)));
    }

    private void deliver(int from, String tag, WireReader message) {
        Receiver receiver = receivers.get(tag);
        if (receiver != null && !early.containsKey(tag)) {
            receiver.received(from, message);
            return;
        }
        early.computeIfAbsent(tag, _ -> new ArrayDeque<>()).add(new Early(from, message));
        if (receiver == null) {
            unheard.accept(tag);
        }
    }
}
