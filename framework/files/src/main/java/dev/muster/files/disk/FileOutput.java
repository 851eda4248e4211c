package dev.muster.files.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A new file, which may be synced when it is closed. */
public final class FileOutput extends OutputStream {
    public static final long FLUSH_BYTES = 16 << 20;

    private final FileChannel channel;
    private final boolean synced;
    private Consumer<Runnable> ahead = _ -> {};
    private volatile boolean flushing;
    private @Nullable IOException flushFailure;
    private long size;
    private long flushedSize;

    public FileOutput(Path file, int mode, boolean synced) throws IOException {
        this.channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), Disk.PRIVATE_FILE);
        this.synced = synced;
        try {
            Disk.setMode(file, mode);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Has the disk start on a synced file while it is still being written. {@code background} runs a task on another thread. */
    public FileOutput flushingAhead(Consumer<Runnable> background) {
        ahead = background;
        return this;
    }

    public long size() {
        return size;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    public void write(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            size += channel.write(buffer);
        }
        if (synced && size - flushedSize >= FLUSH_BYTES && !flushing) {
            flushedSize = size;
            flushing = true;
            ahead.accept(this::flushEarly);
        }
    }

    /** The kernel reports a failed write to one sync only, so the failure of an early sync must be passed on. */
    private synchronized void flushEarly() {
        try {
            if (channel.isOpen()) {
                channel.force(false);
            }
            flushing = false;
        } catch (IOException e) {
            flushFailure = e;
        }
    }

    /** Closes the file without waiting for the disk. */
    public void abandon() throws IOException {
        channel.close();
    }

    @Override
    public synchronized void close() throws IOException {
        try (channel) {
            if (synced && channel.isOpen()) {
                if (flushFailure != null) {
                    throw flushFailure;
                }
                channel.force(true);
            }
        }
    }
}
