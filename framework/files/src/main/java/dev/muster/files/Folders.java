package dev.muster.files;

import dev.muster.files.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;

/** Makes and removes folders. The calls block, so they belong in {@link FileTasks}. */
public final class Folders {
    private Folders() {}

    /** Makes a folder that only the user may enter, whatever the umask. Its parent must exist. */
    public static void create(Path folder) throws IOException {
        Disk.createFolder(folder);
    }

    /** Removes a file or a tree, and returns whether it is gone. It follows no link, and enters read-only folders. */
    public static boolean remove(Path path) {
        return Disk.remove(path);
    }
}
