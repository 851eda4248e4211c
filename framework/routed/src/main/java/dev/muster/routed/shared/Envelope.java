package dev.muster.routed.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * A message with its addresses.
 *
 * @param to a member, {@link #EVERYONE_BELOW}, or {@link #SOME_BELOW} for those in {@code some}
 * @param number in the sender's {@link Outbox}, or 0 if it is not kept there
 * @param era that of the routes by which a kept message was sent
 */
record Envelope(int to, Ranges some, int from, long number, int era, String tag, Bytes message) {
    static final int EVERYONE_BELOW = Integer.MAX_VALUE;
    static final int SOME_BELOW = Integer.MAX_VALUE - 1;

    static Envelope read(WireReader in) {
        int to = in.integer();
        Ranges some = to == SOME_BELOW ? Ranges.read(in) : Ranges.NONE;
        int from = in.integer();
        long number = in.number();
        return new Envelope(to, some, from, number, number == 0 ? 0 : in.integer(), in.text(), in.rest());
    }

    Bytes encode() {
        WireWriter out = new WireWriter().number(to);
        if (to == SOME_BELOW) {
            some.write(out);
        }
        out.number(from).number(number);
        if (number != 0) {
            out.number(era);
        }
        return out.text(tag).rest(message).toBytes();
    }

    boolean isFor(int member) {
        return to == member || to == EVERYONE_BELOW || some.contains(member);
    }
}
