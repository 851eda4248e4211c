package dev.muster.files;

import dev.muster.core.Bytes;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file, folder or link in a tree, as its copy is to be made.
 *
 * @param name its path below the root of the copy
 * @param modifiedMs if absent, the time of modification is neither checked nor kept
 * @param linkTarget empty unless it is a link
 */
public record TreeEntry(Kind kind, Bytes name, int mode, long size, Optional<Long> modifiedMs, Bytes linkTarget) {
    /** What an entry is. */
    public enum Kind {
        FILE,
        /** A file that the job will execute. */
        PROGRAM,
        FOLDER,
        LINK
    }

    /** An entry and where the original lies. The path's last step is no link, unless the entry is one. */
    public record Located(Path path, TreeEntry entry) {}

    public static TreeEntry of(Kind kind, Bytes name, int mode, long size) {
        return new TreeEntry(kind, name, mode, size, Optional.empty(), Bytes.EMPTY);
    }
}
