package dev.muster.sstore.stage;

import dev.muster.files.PathBytes;
import dev.muster.files.TreeEntry;
import dev.muster.files.TreeSource;
import dev.muster.sstore.SavedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's files as they are stored, on their way to another node. */
final class SavedTree implements TreeSource {
    private final Path root;
    private final List<SavedFile> files;
    private final boolean haveChecksums;
    private final List<SavedFile> read = new ArrayList<>();

    /** Files that have checksums must match them. The others are not packed, and get theirs as they are read. */
    SavedTree(Path root, List<SavedFile> files, boolean haveChecksums) {
        this.root = root;
        this.files = files;
        this.haveChecksums = haveChecksums;
    }

    @Override
    public @Nullable TreeEntry next() throws IOException {
        if (read.size() == files.size()) {
            return null;
        }
        if (!Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException(root + " is missing, or not a plain folder");
        }
        SavedFile file = files.get(read.size());
        Path path = PathBytes.resolve(root, file.path());
        return switch (file.kind()) {
            case FOLDER -> TreeEntry.folder(path, file.path(), 0700);
            case EXECUTABLE -> TreeEntry.file(path, file.path(), 0700, file.storedSize());
            case FILE -> TreeEntry.file(path, file.path(), 0600, file.storedSize());
        };
    }

    @Override
    public void wasRead(int checksum) throws IOException {
        SavedFile file = files.get(read.size());
        if (!haveChecksums) {
            file = new SavedFile(file.path(), file.kind(), file.size(), checksum, file.size(), checksum);
        } else if (file.storedChecksum() != checksum) {
            throw new IOException("'" + file.path() + "' does not match its checksum");
        }
        read.add(file);
    }

    /** The files with their checksums, once all have been read. */
    List<SavedFile> files() {
        return read;
    }
}
