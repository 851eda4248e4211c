package dev.muster.runtime.snapshots;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.mca.Selector;
import dev.muster.routed.Messenger;
import dev.muster.runtime.Frameworks;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.util.Optional;

/** What the launch message tells the daemons about saving. */
record SavePlan(Path workspace, Optional<SnapshotId> from) {
    static SavePlan read(Bytes message) {
        WireReader in = new WireReader(message);
        return new SavePlan(Path.of(in.text()), in.atEnd() ? Optional.empty() : Optional.of(SnapshotId.read(in)));
    }

    Bytes toBytes() {
        WireWriter out = new WireWriter().text(workspace.toString());
        from.ifPresent(id -> id.write(out));
        return out.toBytes();
    }

    Store open(Node node, Selector selector, Messenger messenger) {
        return selector.one(Frameworks.SSTORE)
                .component()
                .open(
                        node,
                        messenger,
                        workspace,
                        selector.one(Frameworks.COMPRESS).component(),
                        name -> selector.required(Frameworks.COMPRESS, name, "the snapshot"));
    }
}
