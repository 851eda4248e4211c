package dev.muster.sstore.stage;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.routed.Messenger;
import dev.muster.snapshots.SaveRoot;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Ranks save on their own nodes, and the files travel through the daemons. Only the head sees the snapshot folder. */
@Provides(framework = Sstore.FRAMEWORK, name = StageSstore.NAME, priority = 20)
public final class StageSstore implements Sstore {
    static final String NAME = "stage";

    static final Parameter<String> LOCAL_DIR = Parameter.of(
            "sstore_stage_local_dir",
            "",
            "an absolute path",
            "The folder on each node in which ranks save; by default that for temporary files",
            text -> {
                if (!text.isEmpty() && (!Path.of(text).isAbsolute() || text.indexOf('\n') >= 0)) {
                    throw new IllegalArgumentException(text);
                }
                return text;
            });

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(LOCAL_DIR);
    }

    @Override
    public Store open(
            Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers) {
        SaveRoot root = SaveRoot.onNode(
                node,
                Optional.of(node.get(LOCAL_DIR))
                        .filter(wanted -> !wanted.isEmpty())
                        .map(Path::of),
                "Set " + LOCAL_DIR.name() + " to a folder that every node has and that you can write to.");
        return new StageStore(root, node, messenger, workspace, compress, unpackers);
    }
}
