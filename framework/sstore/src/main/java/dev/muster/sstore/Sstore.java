package dev.muster.sstore;

import dev.muster.compress.Compress;
import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.routed.Messenger;
import java.nio.file.Path;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/** Moves the files that ranks save into the snapshot folder, and back. One component serves a job. */
@ConsumerType
public interface Sstore extends Component {
    String FRAMEWORK = "sstore";

    Parameter<Integer> KEEP =
            Parameter.integer("sstore_base_keep", 3, 1, 1_000_000, "How many of the newest snapshots are kept");

    /**
     * Opens the component for one launch: first on the head, and then on each daemon that runs ranks.
     *
     * @param messenger its tags are private to the launch; the head is member 0, and may run ranks too
     * @param workspace the launch's own folder, directly inside the snapshot folder, as an absolute path on the head
     * @param compress packs what is saved
     * @param unpackers finds the component that a snapshot names, or refuses; it is called on the loop
     */
    Store open(Node node, Messenger messenger, Path workspace, Compress compress, Function<String, Compress> unpackers);
}
