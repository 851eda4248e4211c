package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes tagged messages from daemon to daemon, hop by hop. */
final class Router implements Messenger {
    static final int HEAD = 0;

    private static final int EVERYONE_BELOW = Integer.MAX_VALUE;

    private final Node node;
    private final Map<String, Receiver> receivers = new HashMap<>();
    private @Nullable Transport transport;
    private @Nullable Routes routes;

    Router(Node node) {
        this.node = node;
    }

    /** A daemon that is alone needs none. */
    void useTransport(Transport transport) {
        this.transport = transport;
    }

    /** Until this is called, only {@link #sendToNeighbour} works. */
    void useRoutes(Routes routes) {
        this.routes = routes;
    }

    boolean isParent(int daemon) {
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
    public void listen(String tag, Receiver receiver) {
        if (receivers.putIfAbsent(tag, receiver) != null) {
            throw new IllegalArgumentException("the tag " + tag + " has a receiver already");
        }
    }

    @Override
    public void send(int to, String tag, Lane lane, Bytes message) {
        if (to == self()) {
            deliverLater(tag, message);
        } else {
            transmit(routes().nextHop(self(), to), lane, frame(to, tag, lane, message));
        }
    }

    void tellHead(String tag, WireWriter message) {
        send(HEAD, tag, Lane.CONTROL, message.toBytes());
    }

    void sendToNeighbour(int neighbour, String tag, Bytes message) {
        if (neighbour == self()) {
            deliverLater(tag, message);
        } else {
            transmit(neighbour, Lane.CONTROL, frame(neighbour, tag, Lane.CONTROL, message));
        }
    }

    @Override
    public void broadcast(String tag, Lane lane, Bytes message) {
        passDown(lane, frame(EVERYONE_BELOW, tag, lane, message));
        deliverLater(tag, message);
    }

    void received(Bytes frame) {
        WireReader in = new WireReader(frame);
        int to = in.integer();
        Lane lane = in.flag() ? Lane.BULK : Lane.CONTROL;
        if (to == EVERYONE_BELOW) {
            passDown(lane, frame);
        } else if (to != self()) {
            transmit(routes().nextHop(self(), to), lane, frame);
            return;
        }
        deliver(in.integer(), in.text(), in);
    }

    private Bytes frame(int to, String tag, Lane lane, Bytes message) {
        return new WireWriter()
                .number(to)
                .flag(lane == Lane.BULK)
                .number(self())
                .text(tag)
                .rest(message)
                .toBytes();
    }

    private void passDown(Lane lane, Bytes frame) {
        for (int child : routes().children(self())) {
            transmit(child, lane, frame);
        }
    }

    private void transmit(int neighbour, Lane lane, Bytes frame) {
        requireNonNull(transport).send(ProcessName.daemon(neighbour), lane, frame);
    }

    private void deliverLater(String tag, Bytes message) {
        node.loop().post(() -> deliver(self(), tag, new WireReader(message)));
    }

    private void deliver(int from, String tag, WireReader message) {
        requireNonNull(receivers.get(tag), tag).received(from, message);
    }
}
