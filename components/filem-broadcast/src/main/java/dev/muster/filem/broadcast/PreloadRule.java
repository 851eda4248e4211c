package dev.muster.filem.broadcast;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.files.TreeEntry;
import dev.muster.files.TreeWalk;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Set;

/** What preloading makes of each file in one walk: which links it follows, which modes it keeps, and what it refuses. */
final class PreloadRule implements TreeWalk.Rule {
    private static final int MAX_FILES_IN_FOLDERS = 1_000_000;
    private static final int PERMISSION_BITS = 0777;
    private static final int OWNER_ALL = 0700;
    private static final int OWNER_READS = 0400;

    static final int OWNER_EXECUTES = 0100;

    private final Set<Bytes> programs;
    private final Path destination;
    private int filesInFolders;

    /** The copies are made in {@code destination}, so no folder that is sent may hold it. */
    PreloadRule(Set<Bytes> programs, Path destination) {
        this.programs = programs;
        this.destination = destination;
    }

    @Override
    public TreeEntry describe(Path path, Bytes name) throws IOException {
        boolean inFolder = name.lastIndexOf('/') >= 0;
        if (inFolder && ++filesInFolders > MAX_FILES_IN_FOLDERS) {
            throw new IOException("the folders hold more than the limit of " + MAX_FILES_IN_FOLDERS + " files");
        }
        boolean link = Files.isSymbolicLink(path);
        if (link && inFolder && pointsDown(Files.readSymbolicLink(path))) {
            return TreeEntry.link(path, name, Files.readSymbolicLink(path));
        }
        Map<String, Object> found =
                Files.readAttributes(path, "unix:mode,size,lastModifiedTime,isDirectory,isRegularFile");
        int mode = (Integer) requireNonNull(found.get("mode")) & PERMISSION_BITS;
        if ((Boolean) requireNonNull(found.get("isDirectory"))) {
            Path real = path.toRealPath();
            if ((Files.exists(destination) ? destination.toRealPath() : destination).startsWith(real)) {
                throw new IOException(path + " would hold its own copy, which is made in " + destination);
            }
            // Without these rights the copy could be neither filled nor removed.
            return TreeEntry.folder(real, name, mode | OWNER_ALL);
        }
        if (!(Boolean) requireNonNull(found.get("isRegularFile"))) {
            throw new IOException(path + " is neither a plain file nor a folder");
        }
        if (!Files.isReadable(path)) {
            throw new AccessDeniedException(path.toString());
        }
        boolean program = programs.contains(name);
        return TreeEntry.file(
                        link ? path.toRealPath() : path,
                        name,
                        // The user may reach the original through its group, but owns the copy.
                        mode | OWNER_READS | (program ? OWNER_EXECUTES : 0),
                        (Long) requireNonNull(found.get("size")))
                .modifiedAt(((FileTime) requireNonNull(found.get("lastModifiedTime"))).toMillis());
    }

    /** The target of such a link is sent with it. */
    private static boolean pointsDown(Path target) {
        for (Path step : target) {
            if (step.toString().equals("..")) {
                return false;
            }
        }
        return !target.isAbsolute();
    }
}
