package dev.muster.snapshots.objects;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.routed.Messenger;
import dev.muster.sstore.SnapshotRepository;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An sstore for an object service. The author supplies {@link #connect}, and this class does the rest. Ranks save on their
 * own nodes, each node writes and reads its ranks' objects, and the head commits, finds and removes snapshots.
 */
@ConsumerType
public abstract class ObjectSstore implements Sstore {
    final String name;
    private final List<String> schemes;

    /** Takes the component's name, and the URL schemes that it claims. */
    protected ObjectSstore(String name, List<String> schemes) {
        if (schemes.isEmpty()) {
            throw new IllegalArgumentException("an object store must claim a scheme");
        }
        this.name = name;
        this.schemes = List.copyOf(schemes);
    }

    /**
     * Returns a client for the objects below the URL, or throws a {@link dev.muster.core.Refusal} if a parameter or the URL
     * is wrong. It is called on the head and on each node with ranks, away from the loop, and may block.
     */
    protected abstract ObjectStore connect(Node node, URI location) throws IOException;

    /** The folder on a node in which ranks save. If it is empty, as by default, that is the one for temporary files. */
    protected Optional<Path> localFolder(Node node) {
        return Optional.empty();
    }

    @Override
    public final List<String> schemes() {
        return schemes;
    }

    @Override
    public final Store open(
            Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers) {
        throw new UnsupportedOperationException(name + " serves no snapshot folder");
    }

    /** Override it to wrap the repository, for rules of your own. */
    @Override
    public SnapshotRepository openRepository(Node node, URI location) throws IOException {
        return new ObjectRepository(node, location, connect(node, location));
    }

    @Override
    public final Store openAt(
            Node node,
            Messenger messenger,
            URI location,
            String workspace,
            Compress compress,
            Function<String, Compress> unpackers) {
        return new ObjectParts(this, node, messenger, location, workspace, compress, unpackers);
    }
}
