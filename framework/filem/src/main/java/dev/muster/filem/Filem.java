package dev.muster.filem;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.files.PathBytes;
import dev.muster.routed.Messenger;
import dev.muster.services.Services;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ConsumerType;

/** Brings the files of {@code --preload-files} and {@code --preload-binary} to the nodes. One component serves a job. */
@ConsumerType
public interface Filem extends Component {
    String FRAMEWORK = "filem";

    /** See {@link #parentFolder}. */
    Parameter<String> PRELOAD_DIR = Parameter.text(
            "odls_base_preload_dir", "", "Where each node keeps preloaded files; empty is its TMPDIR, or /tmp");

    /**
     * On the head, before any daemon starts for the job: refuses files that it could not bring. Muster has only made sure
     * that they exist. It runs off the loop, and may block.
     *
     * @param parent the head's {@link #parentFolder}
     * @throws IOException shown after "cannot preload: ", where a {@link Refusal} is shown as it is
     */
    default void check(PreloadList files, Path parent) throws IOException {}

    /**
     * Opens it for one launch, on the head and on each node that gets ranks. A restart is a new launch.
     *
     * @param messenger among those nodes, for this launch alone
     */
    Preloader open(Node node, Messenger messenger, PreloadList files, Preloader.Listener listener);

    /** Returns the folder below which this node keeps preloaded files, or refuses. */
    static Path parentFolder(Node node) {
        String named = node.get(PRELOAD_DIR);
        if (named.isEmpty()) {
            return Services.of(node).scratch().temporaryFolder();
        }
        if (!named.startsWith("/") || named.contains("\n")) {
            throw new Refusal(
                    PRELOAD_DIR.name() + " is '" + named + "', which is no absolute path",
                    "Name a folder that every host has, such as /var/tmp.");
        }
        return PathBytes.resolve(Path.of("/"), Bytes.utf8(named.substring(1)));
    }
}
