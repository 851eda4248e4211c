package dev.muster.rmcast.carrier;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;

/**
 * A receiver's report to a sender.
 *
 * @param next the first fragment that it lacks
 * @param taken the cost of the messages that its user has taken
 * @param heardAny whether any fragment of the stream has come
 * @param answer whether a poll asked for it
 * @param missing the fragments to send again
 */
record Status(long subscription, long next, long taken, boolean heardAny, boolean answer, List<Long> missing) {
    static Status read(WireReader in) {
        return new Status(in.number(), in.number(), in.number(), in.flag(), in.flag(), in.list(WireReader::number));
    }

    WireWriter write() {
        return new WireWriter()
                .number(subscription)
                .number(next)
                .number(taken)
                .flag(heardAny)
                .flag(answer)
                .list(missing, (out, number) -> out.number(number));
    }
}
