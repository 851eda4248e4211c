package dev.muster.files.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A new file. If it is to be synced, the disk starts on it while it is still being written. */
public final class FileOutput extends OutputStream {
    private static final long FLUSH_BYTES = 16 << 20;
    private static final ExecutorService FLUSHER = new ThreadPoolExecutor(
            0,
            1,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("file-flush").daemon().factory());

    private final FileChannel channel;
    private final boolean synced;
    private Future<?> flush = CompletableFuture.completedFuture(true);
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

    /** Has the disk start on a finished file, if that is large enough to be worth another thread. */
    public static Future<?> syncAhead(Path file, long bytes) {
        return bytes < FLUSH_BYTES
                ? CompletableFuture.completedFuture(true)
                : FLUSHER.submit(() -> {
                    Disk.sync(file);
                    return true;
                });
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
        if (synced && size - flushedSize >= FLUSH_BYTES && flush.isDone()) {
            await(flush);
            flushedSize = size;
            flush = FLUSHER.submit(() -> {
                channel.force(false);
                return true;
            });
        }
    }

    /** The kernel reports a failed write to one sync only, so the failure of an early sync must be passed on. */
    public static void await(Future<?> flush) throws IOException {
        try {
            flush.get();
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
    }

    /** Closes the file without waiting for the disk. */
    public void abandon() throws IOException {
        channel.close();
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (synced && channel.isOpen()) {
                await(flush);
                channel.force(true);
            }
        }
    }
}
