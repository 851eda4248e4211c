package dev.muster.routed.shared;

import dev.muster.core.protocol.RecordCodec;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;

/** Sends and receives records. The simple name of a record's class is its tag, so it must be unique on the messenger. */
public record TypedMessenger(Messenger raw) {
    /** Marks a message that travels in {@link Lane#BULK}, and so keeps its place in a stream. */
    public interface Bulk {}

    /** Takes the messages of one type. */
    public interface Handler<M> {
        void received(int from, M message);
    }

    public static String tag(Class<? extends Record> type) {
        return type.getSimpleName();
    }

    public <M extends Record> void listen(Class<M> type, Handler<M> handler) {
        raw.listen(tag(type), (from, in) -> handler.received(from, RecordCodec.read(type, in)));
    }

    public void send(int to, Record message) {
        raw.send(to, tag(message.getClass()), laneOf(message), RecordCodec.encode(message));
    }

    public void sendToHead(Record message) {
        send(Router.HEAD, message);
    }

    /** See {@link Messenger#sendDirect}. */
    public void sendDirect(int to, Record message) {
        raw.sendDirect(to, tag(message.getClass()), laneOf(message), RecordCodec.encode(message));
    }

    public void broadcast(Record message) {
        raw.broadcast(tag(message.getClass()), laneOf(message), RecordCodec.encode(message));
    }

    private static Lane laneOf(Record message) {
        return message instanceof Bulk ? Lane.BULK : Lane.CONTROL;
    }
}
