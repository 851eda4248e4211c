package dev.muster.grpcomm.schedule;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.List;

/** The blocks that a daemon has in one operation, in the order in which it got them. It never reads one. */
final class Holdings {
    private final List<Bytes> runs = new ArrayList<>();
    private Bytes latest = Bytes.EMPTY;
    private int length;
    private int mark;

    Bytes all() {
        return Bytes.chain(runs);
    }

    Bytes give(Payload payload) {
        if (payload == Payload.LATEST) {
            return latest;
        }
        if (payload == Payload.ALL_AND_MARK) {
            return new WireWriter().number(mark).rest(all()).toBytes();
        }
        return payload == Payload.UP_TO_MARK ? all().slice(0, mark) : all();
    }

    void take(Payload payload, Bytes message) {
        if (payload == Payload.ALL_AND_MARK) {
            WireReader in = new WireReader(message);
            mark = length + in.integer();
            add(in.rest());
        } else {
            add(message);
        }
    }

    void add(Bytes run) {
        runs.add(run);
        latest = run;
        length = Math.addExact(length, run.length());
    }

    void clear() {
        runs.clear();
        length = 0;
        mark = 0;
    }
}
