package dev.muster.sstore;

import dev.muster.compress.Compress;
import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.routed.Messenger;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Moves the files that ranks save to where snapshots are kept, and back. One component serves a job. It either serves
 * snapshot folders, which Muster keeps, or claims URL {@link #schemes} and keeps the snapshots at such URLs itself.
 */
@ConsumerType
public interface Sstore extends Component {
    String FRAMEWORK = "sstore";

    Parameter<Integer> KEEP =
            Parameter.integer("sstore_base_keep", 3, 1, 1_000_000, "How many of the newest snapshots are kept");

    /**
     * Opens the component for one launch with a snapshot folder: first on the head, and then on each daemon that runs ranks.
     *
     * @param messenger its tags are private to the launch; the head is member 0, and may run ranks too
     * @param workspace the launch's own folder, directly inside the snapshot folder, as an absolute path on the head
     * @param compress packs what is saved
     * @param unpackers finds the component that a snapshot names, or refuses; it is called on the loop
     */
    Store open(Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers);

    /**
     * The URL schemes that it claims, in lower case, such as "s3". One that claims any implements {@link #openRepository}
     * and {@link #openAt}, and is never opened for a folder.
     */
    default List<String> schemes() {
        return List.of();
    }

    /**
     * On the head, returns the snapshots at a URL, or refuses. It is called away from the loop and may block, and it must
     * change nothing there. The URL has one of the {@link #schemes}, and no password.
     */
    default SnapshotRepository openRepository(Node node, URI location) throws IOException {
        throw lacks("openRepository");
    }

    /**
     * Like {@link #open}, for a launch whose snapshots are at a URL.
     *
     * @param workspace what {@link SnapshotRepository#beginLaunch} returned
     */
    default Store openAt(
            Node node,
            Messenger messenger,
            URI location,
            String workspace,
            Compress compress,
            Function<String, Compress> unpackers) {
        throw lacks("openAt");
    }

    private Refusal lacks(String method) {
        return new Refusal(
                "the sstore component " + getClass().getName() + " claims " + schemes() + " and lacks " + method,
                "Tell its author. It must implement that method, or extend ObjectSstore.");
    }
}
