package dev.muster.snapshots.objects;

import dev.muster.files.disk.Disk;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A stream as numbered objects of one size, so that memory stays flat and a client can repeat any request. */
final class Pieces {
    private Pieces() {}

    static byte[] require(ObjectStore objects, String key) throws IOException {
        return objects.get(key).orElseThrow(() -> new ObjectDamage(key + " is missing"));
    }

    /** Counts an equal object as its own: a client that repeats a request whose answer was lost finds one. */
    static boolean create(ObjectStore objects, String key, byte[] content) throws IOException {
        return objects.putIfAbsent(key, content)
                || Arrays.equals(objects.get(key).orElse(null), content);
    }

    /** The keys that a stream of this size has. */
    static List<String> keys(String prefix, long size) {
        return LongStream.range(0, Math.ceilDiv(size, ObjectStore.MAX_BYTES))
                .mapToObj(index -> prefix + index)
                .toList();
    }

    /** Only {@link #finish} writes the last piece, so that a failure does not. */
    static final class PieceOutput extends OutputStream {
        private final ObjectStore objects;
        private final String prefix;
        private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
        private long index;

        PieceOutput(ObjectStore objects, String prefix) {
            this.objects = objects;
            this.prefix = prefix;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, ObjectStore.MAX_BYTES - piece.size());
                piece.write(bytes, offset + done, count);
                done += count;
                if (piece.size() == ObjectStore.MAX_BYTES) {
                    finish();
                }
            }
        }

        void finish() throws IOException {
            if (piece.size() > 0) {
                byte[] content = piece.toByteArray();
                piece.reset();
                objects.put(prefix + index++, content);
            }
        }
    }

    /** Throws {@link ObjectDamage} at a piece that is missing or has the wrong size. */
    static final class PieceInput extends InputStream {
        private final ObjectStore objects;
        private final String prefix;
        private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);
        private long index;
        private long unfetched;
        private @Nullable IOException unanswered;

        PieceInput(ObjectStore objects, String prefix, long size) {
            this.objects = objects;
            this.prefix = prefix;
            this.unfetched = size;
        }

        @Override
        public int read() throws IOException {
            return current().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return current().read(bytes, offset, length);
        }

        private InputStream current() throws IOException {
            if (piece.available() == 0 && unfetched > 0) {
                String key = prefix + index++;
                byte[] content = fetch(key).orElseThrow(() -> new ObjectDamage(key + " is missing"));
                long expected = Math.min(unfetched, ObjectStore.MAX_BYTES);
                if (content.length != expected) {
                    throw new ObjectDamage(key + " has " + content.length + " bytes instead of " + expected);
                }
                unfetched -= expected;
                piece = new ByteArrayInputStream(content);
            }
            return piece;
        }

        private Optional<byte[]> fetch(String key) throws IOException {
            try {
                return objects.get(key);
            } catch (IOException e) {
                unanswered = e;
                throw e;
            }
        }

        /** Returns what a reader's failure means: damage, unless the service failed. */
        IOException blame(IOException failure) {
            return unanswered != null ? unanswered : new ObjectDamage(Disk.describe(failure));
        }
    }
}
