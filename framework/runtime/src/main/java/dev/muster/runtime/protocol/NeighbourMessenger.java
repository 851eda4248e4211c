package dev.muster.runtime.protocol;

import dev.muster.core.protocol.RecordCodec;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;

/** Sends {@link DaemonMessages} straight to a peer, with no route, and receives them. */
public record NeighbourMessenger(Router router) {
    public <M extends Record> void listen(Class<M> type, TypedMessenger.Handler<M> handler) {
        new TypedMessenger(router).listen(type, handler);
    }

    public void send(int neighbour, Record message) {
        router.sendToNeighbour(neighbour, TypedMessenger.tag(message.getClass()), RecordCodec.encode(message));
    }
}
