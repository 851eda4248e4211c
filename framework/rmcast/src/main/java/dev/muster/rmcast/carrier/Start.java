package dev.muster.rmcast.carrier;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/** Where a receiver's part of a stream begins: always with a whole message. */
record Start(long subscription, Bytes stream, long fragment, long sequence) {
    static Start read(WireReader in) {
        return new Start(in.number(), in.bytes(), in.number(), in.number());
    }

    WireWriter write() {
        return new WireWriter()
                .number(subscription)
                .bytes(stream)
                .number(fragment)
                .number(sequence);
    }
}
