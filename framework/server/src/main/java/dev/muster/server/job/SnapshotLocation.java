package dev.muster.server.job;

import dev.muster.core.Node;
import dev.muster.mca.Setting;
import dev.muster.mca.Settings;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** What {@code --snapshot-dir} names: a folder, or a URL that an sstore component claims. */
public sealed interface SnapshotLocation permits SnapshotPath, SnapshotUrl {
    /** Locks the location or refuses. It blocks. */
    interface Opener {
        LockedRepository lock(boolean restart, Consumer<String> say);
    }

    /** As it was typed. */
    String name();

    /** Returns those of a job's parameters that its snapshots keep. */
    List<Setting> toStore(List<Setting> given);

    /** On the loop: finds what serves the location, or refuses. {@code nodes} gives the head with some parameters. */
    Opener select(Function<Settings, Node> nodes);

    /** Reads every snapshot there without a lock, the oldest first, or refuses. It blocks. */
    Map<SnapshotId, SnapshotCheck> checkAll(Function<Settings, Node> nodes);
}
