package dev.muster.snapshots;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.Bytes;
import dev.muster.files.PathBytes;
import dev.muster.files.TreeEntry;
import dev.muster.files.TreeWalk;
import dev.muster.files.disk.Disk;
import dev.muster.sstore.SavedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files of one rank's save, on disk. */
final class SavedFiles {
    static final int MAX_FILES = 100_000;
    static final int MAX_PATH_BYTES = 2048;

    private SavedFiles() {}

    /** Lists what a rank has saved, without checksums yet, and makes it private on the way. It blocks. */
    static List<SavedFile> list(Path root) throws IOException {
        Disk.requireFolder(root);
        Map<Bytes, Path> top = new LinkedHashMap<>();
        Disk.entries(root).forEach(path -> top.put(PathBytes.lastName(path), path));
        List<SavedFile> files = new ArrayList<>();
        new TreeWalk(top, (path, name) -> {
                    if (files.size() == MAX_FILES) {
                        throw new IOException("it has more than the limit of " + MAX_FILES + " files and folders");
                    }
                    files.add(makePrivate(path, name));
                    return locate(path, files.getLast());
                })
                .visitAll();
        return files;
    }

    private static SavedFile makePrivate(Path path, Bytes name) throws IOException {
        if (name.length() > MAX_PATH_BYTES) {
            throw new IOException("the path '" + name + "' is over the limit of " + MAX_PATH_BYTES + " bytes");
        }
        BasicFileAttributes found = Disk.attributes(path);
        if (found.isDirectory()) {
            Disk.setMode(path, Disk.OWNER_ALL);
            return new SavedFile(name, SavedFile.Kind.FOLDER, 0, 0, 0, 0);
        }
        if (!found.isRegularFile()) {
            throw new IOException("'" + name + "' is "
                    + (found.isSymbolicLink() ? "a symbolic link" : "a device, pipe or socket")
                    + ", and a snapshot holds only plain files and folders");
        }
        SavedFile.Kind kind = Files.getPosixFilePermissions(path).contains(PosixFilePermission.OWNER_EXECUTE)
                ? SavedFile.Kind.EXECUTABLE
                : SavedFile.Kind.FILE;
        SavedFile file = new SavedFile(name, kind, found.size(), 0, found.size(), 0);
        if (!isHardLinked(path)) {
            Disk.setMode(path, modeOf(file));
        }
        return file;
    }

    private static TreeEntry locate(Path path, SavedFile file) {
        return file.kind() == SavedFile.Kind.FOLDER
                ? TreeEntry.folder(path, file.path(), modeOf(file))
                : TreeEntry.file(path, file.path(), modeOf(file), file.storedSize());
    }

    static Path pathOf(Path root, SavedFile file) {
        return PathBytes.resolve(root, file.path());
    }

    static int modeOf(SavedFile file) {
        return file.kind() == SavedFile.Kind.FILE ? Disk.OWNER_READ_WRITE : Disk.OWNER_ALL;
    }

    /** Whether the file has another name, by which the rank could go on changing it. */
    static boolean isHardLinked(Path file) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1;
    }

    /** Syncs the folders among the files, and their root. */
    static void syncFolders(Path root, List<SavedFile> files) throws IOException {
        for (SavedFile file : files) {
            if (file.kind() == SavedFile.Kind.FOLDER) {
                Disk.sync(pathOf(root, file));
            }
        }
        Disk.sync(root);
    }
}
