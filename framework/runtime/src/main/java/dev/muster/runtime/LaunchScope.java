package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;

/**
 * What sets one launch of a job apart from the others. A job has one, and a further one for each restart.
 *
 * @param id rises with each launch of the run
 * @param ranks those that it starts
 * @param daemons those that hear of it, the head among them
 * @param resilient whether the run outlives the launch, and any daemon
 * @param survivable whether the job may go on after a failure
 * @param saved what the daemons must know of snapshots; empty if the job has none
 */
public record LaunchScope(
        int id,
        int epoch,
        Ranges ranks,
        Ranges daemons,
        boolean resilient,
        boolean survivable,
        Bytes saved,
        Sharing sharing) {
    static LaunchScope read(WireReader in) {
        return new LaunchScope(
                in.integer(),
                in.integer(),
                Ranges.read(in),
                Ranges.read(in),
                in.flag(),
                in.flag(),
                in.bytes(),
                Sharing.read(in));
    }

    void write(WireWriter out) {
        ranks.write(out.number(id).number(epoch));
        daemons.write(out);
        sharing.write(out.flag(resilient).flag(survivable).bytes(saved));
    }

    /** Whether the daemons live on after it, and so must free what they kept of it. */
    boolean isForgotten() {
        return resilient || sharing.parent().isPresent();
    }
}
