package dev.muster.snapshots;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import dev.muster.services.Services;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The folder in which an {@link AbstractStore} makes its ranks' save and restore folders. */
public final class SaveRoot {
    final Path path;
    final String remedy;
    private final @Nullable Scratch scratch;
    private boolean made;

    private SaveRoot(Path path, String remedy, @Nullable Scratch scratch) {
        this.path = path;
        this.remedy = remedy;
        this.scratch = scratch;
    }

    /** A folder that exists, such as the workspace. The remedy is for a user whose rank's folders cannot be made. */
    public static SaveRoot in(Path folder, String remedy) {
        return new SaveRoot(folder, remedy, null);
    }

    /**
     * A new private folder on this node, which goes when the job ends, however it ends.
     *
     * @param parent where it is made; if empty, among the temporary files
     */
    public static SaveRoot onNode(Node node, Optional<Path> parent, String remedy) {
        Scratch scratch = Services.of(node).scratch();
        return new SaveRoot(scratch.reserve(parent.orElseGet(scratch::temporaryFolder)), remedy, scratch);
    }

    /** It waits for the first rank, since a head without ranks needs none. */
    void make(Node node) {
        if (scratch != null && !made) {
            try {
                scratch.create(path);
            } catch (Refusal e) {
                throw new Refusal("cannot make a folder in " + path.getParent() + " on " + node.hostName(), remedy);
            }
            made = true;
        }
    }

    /** A DVM's head would otherwise keep one for each job. */
    void remove(Node node) {
        if (made) {
            new FileTasks(node).cleanUp(() -> Disk.remove(path));
        }
    }
}
