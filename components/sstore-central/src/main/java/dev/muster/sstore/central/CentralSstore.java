package dev.muster.sstore.central;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.routed.Messenger;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.util.function.Function;

/** Ranks save inside the snapshot folder, which every node must see under the same path. */
@Provides(framework = Sstore.FRAMEWORK, name = CentralSstore.NAME, priority = 50)
public final class CentralSstore implements Sstore {
    static final String NAME = "central";

    @Override
    public Store open(
            Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers) {
        return new CentralStore(node, messenger, workspace, compress, unpackers);
    }
}
