package dev.muster.rmcast.carrier;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * A piece of a message.
 *
 * @param stream drawn at random by the sender and told to receivers in person, so that a recording of another job or
 *     epoch is worthless even where the key is the same
 * @param number counts the stream's fragments
 * @param last whether it ends its message
 */
record Fragment(int channel, Bytes stream, long number, int tag, boolean last, Bytes body) {
    static final int STREAM_BYTES = 12;
    static final int MAX_HEADER_BYTES = 48;

    static Fragment read(WireReader in) {
        return new Fragment(in.integer(), in.bytes(), in.number(), in.integer(), in.flag(), in.rest());
    }

    Bytes toBytes() {
        return new WireWriter()
                .number(channel)
                .bytes(stream)
                .number(number)
                .number(tag)
                .flag(last)
                .rest(body)
                .toBytes();
    }
}
