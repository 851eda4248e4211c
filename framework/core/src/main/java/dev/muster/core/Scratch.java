package dev.muster.core;

import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** Files of a job on one node, which go when the job ends, however it ends. */
@ProviderType
public interface Scratch {
    /** The folder for temporary files on this node. */
    Path temporaryFolder();

    /** Returns a name in {@code parent} that cannot be guessed. Nothing is made until {@link #create}. */
    Path reserve(Path parent);

    /** Makes a reserved folder, private to the user, or refuses. */
    void create(Path reserved);

    /** Removes at the end a file that a rank may make. */
    void removeAtEnd(Path file);

    /** Returns the one whose files last as long as this process, which may serve further jobs. */
    default Scratch ofProcess() {
        return this;
    }
}
