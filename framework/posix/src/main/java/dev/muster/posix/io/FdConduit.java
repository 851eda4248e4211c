package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A conduit over descriptors that Muster owns: a socket, or a pipe in either direction or both. */
public final class FdConduit implements Conduit {
    private static final int ABSENT = -1;
    private static final int SHUT_WR = 1;

    /** Bytes to write, or else a callback that is due once all before it is written. */
    private record Queued(Bytes data, @Nullable Runnable callback) {}

    private final EpollLoop loop;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private final WidePipe inputPipe = new WidePipe();
    private final WidePipe outputPipe = new WidePipe();
    private int input;
    private int output;
    private int watched;
    private @Nullable Runnable reader;
    private @Nullable Runnable afterClose;
    private boolean ended;
    private boolean closed;

    private FdConduit(EpollLoop loop, int input, int output) {
        this.loop = loop;
        this.input = input;
        this.output = output;
        if (input != ABSENT) {
            Descriptors.stopBlocking(input);
        }
        if (output != ABSENT && output != input) {
            Descriptors.stopBlocking(output);
        }
    }

    public static FdConduit socket(EpollLoop loop, int descriptor) {
        return new FdConduit(loop, descriptor, descriptor);
    }

    public static FdConduit pipes(EpollLoop loop, int input, int output) {
        return new FdConduit(loop, input, output);
    }

    public static FdConduit reading(EpollLoop loop, int descriptor) {
        return new FdConduit(loop, descriptor, ABSENT);
    }

    public static FdConduit writing(EpollLoop loop, int descriptor) {
        return new FdConduit(loop, ABSENT, descriptor);
    }

    @Override
    public void onReadable(@Nullable Runnable reader) {
        this.reader = reader;
        updateWatch();
    }

    @Override
    public @Nullable Bytes read() {
        if (ended || input == ABSENT) {
            return null;
        }
        NativeBuffer nativeBuffer = loop.nativeBuffer();
        int count = Libc.READ.attempt(input, nativeBuffer.address, NativeBuffer.BYTES);
        if (count == -Errno.EAGAIN) {
            return Bytes.EMPTY;
        }
        if (count > 0) {
            inputPipe.moving(input, count);
            return nativeBuffer.take(count);
        }
        // A terminal whose other side has closed, and a socket that was reset, end with an error.
        ended = true;
        updateWatch();
        return null;
    }

    @Override
    public void write(Bytes data) {
        enqueue(new Queued(data, null));
    }

    @Override
    public void whenWritten(Runnable callback) {
        enqueue(new Queued(Bytes.EMPTY, callback));
    }

    /** Whether some of what was written still waits for room. */
    public boolean isBackedUp() {
        return !queue.isEmpty();
    }

    @Override
    public void closeOutput() {
        whenWritten(this::endOutput);
    }

    @Override
    public void close() {
        closed = true;
        queue.clear();
        reader = null;
        endOutput();
        if (input != ABSENT) {
            Descriptors.close(input);
            inputPipe.closed();
            input = ABSENT;
            if (afterClose != null) {
                afterClose.run();
            }
        }
    }

    /** Runs the task when {@link #close} has closed the input. */
    public void whenClosed(Runnable task) {
        afterClose = task;
    }

    private void endOutput() {
        queue.removeIf(queued -> queued.callback == null);
        flush();
        if (output != ABSENT && output != input) {
            Descriptors.close(output);
        } else if (output != ABSENT && !closed) {
            Libc.SHUTDOWN.call(output, SHUT_WR);
        }
        output = ABSENT;
        outputPipe.closed();
    }

    private void enqueue(Queued next) {
        queue.add(next);
        if (queue.size() == 1) {
            flush();
        }
    }

    private void flush() {
        while (!queue.isEmpty()) {
            Queued next = queue.removeFirst();
            Bytes rest = writeSome(next.data);
            Runnable callback = next.callback;
            if (!rest.isEmpty()) {
                queue.addFirst(new Queued(rest, null));
                break;
            } else if (callback != null) {
                loop.post(() -> {
                    if (!closed) {
                        callback.run();
                    }
                });
            }
        }
        updateWatch();
    }

    /** Returns what the descriptor has no room for yet. */
    private Bytes writeSome(Bytes data) {
        NativeBuffer nativeBuffer = loop.nativeBuffer();
        Bytes rest = data;
        while (!rest.isEmpty() && output != ABSENT) {
            outputPipe.moving(output, rest.length());
            int length = nativeBuffer.load(rest);
            int count = Libc.WRITE.attempt(output, nativeBuffer.address, length);
            if (count < 0) {
                return count == -Errno.EAGAIN ? rest : Bytes.EMPTY;
            }
            rest = rest.slice(count);
            if (count < length) {
                return rest;
            }
        }
        return Bytes.EMPTY;
    }

    private void updateWatch() {
        int reading = reader != null && !ended && input != ABSENT ? EpollLoop.READABLE : 0;
        int writing = queue.isEmpty() ? 0 : EpollLoop.WRITABLE;
        if ((reading | writing) == watched) {
            return;
        }
        watched = reading | writing;
        if (input == output) {
            loop.watch(input, watched, this::ready);
        } else {
            loop.watch(input, reading, this::ready);
            loop.watch(output, writing, this::flush);
        }
    }

    private void ready() {
        if (!queue.isEmpty()) {
            flush();
        }
        if (reader != null && !ended) {
            reader.run();
        }
    }
}
