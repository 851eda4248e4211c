package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.posix.io.WorkerThread;
import dev.muster.posix.process.ProcessTable;
import dev.muster.runtime.UserInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A regular file as a job's standard input, from where it stood. It is opened for each read, so there is nothing to close. */
final class FileInput implements UserInput {
    private static final int CHUNK_BYTES = 512 << 10;

    private final Loop loop;
    private final WorkerThread reader;
    private final Path path;
    private final long start;
    private final BasicFileAttributes original;
    private long nextOffset;
    private boolean begun;

    private FileInput(Loop loop, Path path, long start, BasicFileAttributes original) {
        this.loop = loop;
        this.reader = new WorkerThread("muster-input-file", loop);
        this.path = path;
        this.start = start;
        this.original = original;
    }

    /** Returns nothing unless it is a regular file that this process may open. */
    static Optional<FileInput> at(Loop loop, Path path, long start) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return attributes.isRegularFile() && Files.isReadable(path)
                    ? Optional.of(new FileInput(loop, path, start, attributes))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The same for the standard input of one of this user's processes. */
    static Optional<FileInput> ofProcess(Loop loop, int pid) {
        return ProcessTable.labelled("/proc/" + pid + "/fdinfo/0", "pos:")
                .flatMap(position -> at(loop, Path.of("/proc/" + pid + "/fd/0"), Long.parseLong(position)));
    }

    /** Where the input begins in the file. */
    long start() {
        return start;
    }

    /** The file's size when it was first looked at. */
    long size() {
        return original.size();
    }

    @Override
    public boolean isFile() {
        return true;
    }

    @Override
    public void read(Consumer<Bytes> taker, Consumer<String> failed) {
        readAt(
                nextOffset,
                data -> {
                    nextOffset += data.length();
                    taker.accept(data);
                },
                failed);
    }

    @Override
    public void readAt(long offset, Consumer<Bytes> taker, Consumer<String> failed) {
        reader.submit(() -> {
            try (FileChannel file = FileChannel.open(path)) {
                if (offset == 0) {
                    begin();
                } else {
                    requireIntact();
                }
                byte[] chunk = new byte[CHUNK_BYTES];
                Bytes data = Bytes.wrap(chunk).slice(0, Math.max(0, file.read(ByteBuffer.wrap(chunk), start + offset)));
                loop.post(() -> taker.accept(data));
            } catch (IOException e) {
                loop.post(() -> failed.accept(String.valueOf(e.getMessage())));
            }
        });
        reader.retire();
    }

    /** A file that has been cut short would give a false end. */
    private void requireIntact() throws IOException {
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        if (now.size() < original.size() || !Objects.equals(now.fileKey(), original.fileKey())) {
            throw new IOException("the file has been cut short or replaced since the job started");
        }
    }

    /** A rank is about to read it from the start. The first may find that it has grown, but the next must find it the same. */
    synchronized void begin() throws IOException {
        requireIntact();
        if (begun && !Files.getLastModifiedTime(path).equals(original.lastModifiedTime())) {
            throw new IOException("the file has been changed since the job started");
        }
        begun = true;
    }
}
