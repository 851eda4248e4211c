package dev.muster.client;

import dev.muster.core.ProcessName;
import dev.muster.rmcast.Delivery;
import java.nio.ByteBuffer;

/** What another rank has sent on a channel. */
public final class ChannelMessage {
    private final Delivery delivery;
    private final ProcessName sender;

    ChannelMessage(Delivery delivery, ProcessName sender) {
        this.delivery = delivery;
        this.sender = sender;
    }

    public int channel() {
        return delivery.channel();
    }

    /** The sender's rank. */
    public int from() {
        return sender.rank();
    }

    /** The sender's name: job, rank and epoch. */
    public ProcessName sender() {
        return sender;
    }

    /** Counts the sender's messages on this channel from 0, whatever their tags. */
    public long sequence() {
        return delivery.sequence();
    }

    public int tag() {
        return delivery.tag();
    }

    public int length() {
        return delivery.body().length();
    }

    /** Returns a copy of the bytes. */
    public byte[] data() {
        return delivery.body().toArray();
    }

    /** Returns a read-only view of the bytes, which costs no copy. */
    public ByteBuffer buffer() {
        return delivery.body().asBuffer();
    }

    /** Returns the bytes as UTF-8 text. */
    public String text() {
        return delivery.body().toString();
    }

    @Override
    public String toString() {
        return "message " + sequence() + " of rank " + from() + " on channel " + channel() + ": " + length()
                + " bytes with tag " + tag();
    }
}
