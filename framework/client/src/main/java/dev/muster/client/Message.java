package dev.muster.client;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;

/** What a rank has sent to this one. */
public final class Message {
    private final int from;
    private final int tag;
    private final Bytes body;

    Message(int from, int tag, Bytes body) {
        this.from = from;
        this.tag = tag;
        this.body = body;
    }

    public int from() {
        return from;
    }

    public int tag() {
        return tag;
    }

    public int length() {
        return body.length();
    }

    /** Returns a copy of the bytes. */
    public byte[] data() {
        return body.toArray();
    }

    /** Returns a read-only view of the bytes, which costs no copy. */
    public ByteBuffer buffer() {
        return body.asBuffer();
    }

    /** Returns the bytes as UTF-8 text. */
    public String text() {
        return body.toString();
    }

    @Override
    public String toString() {
        return length() + " bytes from rank " + from + " with tag " + tag;
    }
}
