package dev.muster.grpcomm.shared;

import dev.muster.core.Bytes;
import java.util.ArrayList;
import java.util.List;

/** The blocks that a daemon has in one operation, in the order in which it got them. */
public final class Holdings {
    private final List<Bytes> runs = new ArrayList<>();
    private Bytes latest = Bytes.EMPTY;
    private int length;

    /** Where {@link Bruck} cuts them in its last step. */
    int cut;

    Holdings() {}

    Bytes all() {
        return Bytes.chain(runs);
    }

    /** The run that was added last. */
    public Bytes latest() {
        return latest;
    }

    int length() {
        return length;
    }

    void add(Bytes run) {
        runs.add(run);
        latest = run;
        length = Math.addExact(length, run.length());
    }

    void replaceWith(Bytes run) {
        runs.clear();
        length = 0;
        add(run);
    }
}
