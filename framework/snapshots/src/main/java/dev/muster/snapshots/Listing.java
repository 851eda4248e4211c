package dev.muster.snapshots;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.Bytes;
import dev.muster.sstore.SavedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;

/** Lists what a rank has saved, without checksums yet, and makes it private on the way. */
final class Listing {
    static final int MAX_FILES = 100_000;
    static final int MAX_PATH_BYTES = 2048;

    private final List<SavedFile> files = new ArrayList<>();

    private Listing() {}

    static List<SavedFile> of(Path root) throws IOException {
        Disk.requireFolder(root);
        Listing listing = new Listing();
        listing.addFolder(root, Bytes.EMPTY);
        return listing.files;
    }

    /** Whether the file has another name, by which the rank could go on changing it. */
    static boolean isShared(Path file) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1;
    }

    private void addFolder(Path folder, Bytes prefix) throws IOException {
        Disk.makePrivate(folder, SavedFile.Kind.FOLDER);
        for (Path entry : Disk.entries(folder)) {
            Bytes path = prefix.concat(Names.lastName(entry));
            if (files.size() == MAX_FILES) {
                throw new IOException("it has more than the limit of " + MAX_FILES + " files and folders");
            }
            if (path.length() > MAX_PATH_BYTES) {
                throw new IOException("the path '" + path + "' is over the limit of " + MAX_PATH_BYTES + " bytes");
            }
            BasicFileAttributes found = Disk.attributes(entry);
            if (found.isDirectory()) {
                files.add(new SavedFile(path, SavedFile.Kind.FOLDER, 0, 0, 0, 0));
                addFolder(entry, path.concat(Bytes.utf8("/")));
            } else if (found.isRegularFile()) {
                SavedFile.Kind kind = Files.getPosixFilePermissions(entry).contains(PosixFilePermission.OWNER_EXECUTE)
                        ? SavedFile.Kind.EXECUTABLE
                        : SavedFile.Kind.FILE;
                if (!isShared(entry)) {
                    Disk.makePrivate(entry, kind);
                }
                files.add(new SavedFile(path, kind, found.size(), 0, found.size(), 0));
            } else {
                throw new IOException("'" + path + "' is "
                        + (found.isSymbolicLink() ? "a symbolic link" : "a device, pipe or socket")
                        + ", and a snapshot holds only plain files and folders");
            }
        }
    }
}
