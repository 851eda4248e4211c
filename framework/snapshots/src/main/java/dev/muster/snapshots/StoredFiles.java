package dev.muster.snapshots;

import dev.muster.files.disk.Disk;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Where one rank's stored files are read from, in the order in which they are listed. */
interface StoredFiles {
    /** What messages call the file. */
    String nameOf(SavedFile file);

    void requireFolder(SavedFile folder) throws IOException;

    InputStream open(SavedFile file) throws IOException;

    /** Each lies under its own name. */
    static StoredFiles in(Path root) throws IOException {
        Disk.requireFolder(root);
        return new StoredFiles() {
            @Override
            public String nameOf(SavedFile file) {
                return SavedFiles.pathOf(root, file).toString();
            }

            @Override
            public void requireFolder(SavedFile folder) throws IOException {
                Disk.requireFolder(SavedFiles.pathOf(root, folder));
            }

            @Override
            public InputStream open(SavedFile file) throws IOException {
                return Disk.read(SavedFiles.pathOf(root, file), file.storedSize());
            }
        };
    }

    /** They follow each other in one stream. */
    static StoredFiles in(InputStream stream, SavedRank rank) {
        return new JoinedFiles(stream, rank.folderName());
    }

    /** Reads as the file that was opened last. */
    final class JoinedFiles extends InputStream implements StoredFiles {
        private final InputStream stream;
        private final String root;
        private long left;

        private JoinedFiles(InputStream stream, String root) {
            this.stream = stream;
            this.root = root;
        }

        @Override
        public String nameOf(SavedFile file) {
            return root + "/" + file.path();
        }

        @Override
        public void requireFolder(SavedFile folder) {
            // A folder takes no bytes.
        }

        @Override
        public InputStream open(SavedFile file) throws IOException {
            // An unpacker need not have read the last bytes of the file before.
            stream.skipNBytes(left);
            left = file.storedSize();
            return this;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = left == 0 ? -1 : stream.read(bytes, offset, (int) Math.min(length, left));
            left -= Math.max(count, 0);
            return count;
        }
    }
}
