package dev.muster.files;

import java.io.IOException;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ConsumerType;

/** Where and how a received tree is written. */
public final class TreeTarget {
    /** Looks at each new file before it is filled, and may refuse it. It is called off the loop. */
    @FunctionalInterface
    @ConsumerType
    public interface FileCheck {
        void created(TreeEntry copy) throws IOException;
    }

    final Path root;
    final boolean synced;
    final FileCheck check;

    private TreeTarget(Path root, boolean synced, FileCheck check) {
        this.root = root;
        this.synced = synced;
        this.check = check;
    }

    /** The transfer makes this folder, private to the user. Its parent must exist, and it must not. */
    public static TreeTarget at(Path root) {
        return new TreeTarget(root, false, _ -> {});
    }

    /** Returns a target whose tree is on disk when the transfer is done. */
    public TreeTarget synced() {
        return new TreeTarget(root, true, check);
    }

    /** Returns a target with this check. */
    public TreeTarget checking(FileCheck newCheck) {
        return new TreeTarget(root, synced, newCheck);
    }
}
