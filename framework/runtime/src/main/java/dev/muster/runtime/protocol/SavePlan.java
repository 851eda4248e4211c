package dev.muster.runtime.protocol;

import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.routed.Messenger;
import dev.muster.runtime.Frameworks;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What the daemons of a launch must know about snapshots.
 *
 * @param workspace the launch's folder, inside the snapshot folder
 * @param from the snapshot that the ranks restore
 */
public record SavePlan(String workspace, Optional<SnapshotId> from) {
    public Store open(Node node, Selector selector, Messenger messenger) {
        return selector.one(Frameworks.SSTORE)
                .component()
                .open(
                        node,
                        messenger,
                        Path.of(workspace),
                        selector.one(Frameworks.COMPRESS).component(),
                        name -> selector.required(Frameworks.COMPRESS, name, "the snapshot"));
    }
}
