package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Terminals;
import dev.muster.posix.process.ThisProcess;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This process's standard output and error. They belong to the caller, so their flags stay as they are and one thread
 * does the blocking writes, which also keeps lines whole where both lead to the same place.
 */
public final class StandardStreams {
    public static final int OUTPUT = 1;
    public static final int ERROR = 2;

    private final Loop loop;
    private final WorkerThread writer;
    private final NativeBuffer nativeBuffer = new NativeBuffer();
    private final WidePipe outputPipe = new WidePipe();
    private final boolean joined = ThisProcess.hasJoinedStreams();
    private volatile boolean errorInMidLine;
    private boolean outputInMidLine;
    private @Nullable ProgressLine progress;
    private @Nullable ForeignLine foreignLine;

    public StandardStreams(Loop loop) {
        this.loop = loop;
        this.writer = new WorkerThread("muster-console", loop);
    }

    /** Whether both streams lead to the same place. */
    public boolean areJoined() {
        return joined;
    }

    /** Calls back on the loop: {@code done} always, and one of the others before it if the write failed. */
    public void writeRanksOutput(int stream, Bytes data, Runnable readerLeft, Consumer<Refusal> failed, Runnable done) {
        writer.submit(() -> {
            int error = writeNow(stream, data);
            if (error == Errno.EPIPE) {
                loop.post(readerLeft);
            } else if (error != 0) {
                Refusal reason = lost(stream, Errno.describe(error));
                loop.post(() -> failed.accept(reason));
            }
            loop.post(done);
        });
    }

    /** Says that a write failed, given the system's words for why. */
    public static Refusal lost(int stream, String why) {
        return new Refusal(
                "cannot write to standard " + (stream == OUTPUT ? "output: " : "error: ") + why,
                why.equals(Errno.describe(Errno.EBADF))
                        ? "Output was lost. To discard it, send it to /dev/null."
                        : "Output was lost. Free some room, or send it elsewhere.");
    }

    /** Calls back on the loop when all that came before is written. */
    public void whenWritten(Runnable callback) {
        writer.submit(() -> loop.post(callback));
    }

    /** Runs a task on the thread that writes, after all that came before. */
    public void inTurn(Runnable task) {
        writer.submit(task);
    }

    /** Call it {@link #inTurn}. */
    public void shareScreenWith(ForeignLine other) {
        foreignLine = other;
    }

    /** Says something of Muster's own, after all that was written before. */
    public void say(String message) {
        writer.submit(() -> writeNow(ERROR, spoken(message)));
    }

    /** Shows a line that the next one replaces, if standard error is a terminal in use. An empty one erases it. */
    public void showProgress(String line) {
        if (Terminals.isTerminal(ERROR)) {
            writer.submit(() -> {
                if (progress == null && !line.isEmpty()) {
                    progress = new ProgressLine(joined, outputInMidLine);
                }
                if (progress != null) {
                    progress.show(line.isEmpty() ? "" : "muster: " + line, errorInMidLine);
                }
            });
        }
    }

    /** Says a last thing past output that is stuck, if standard error takes it at once. */
    public void sayPastStuckOutput(String message) {
        writeErrorIfRoom(spoken(message));
    }

    /** Writes the start of the text to standard error, unless that would block. */
    public static void writeErrorIfRoom(Bytes text) {
        // A pipe that has room takes this much without blocking.
        int pipeBuffer = 4096;
        if (Descriptors.await(ERROR, EpollLoop.WRITABLE, 0)) {
            try (Memory memory = new Memory()) {
                Libc.WRITE.call(ERROR, memory.string(text), Math.min(text.length(), pipeBuffer));
            }
        }
    }

    /** Returns the message with "muster: " before each line. */
    public static String prefixed(String message) {
        return "muster: " + message.replace("\n", "\nmuster: ") + "\n";
    }

    private Bytes spoken(String message) {
        return Bytes.utf8((errorInMidLine ? "\n" : "") + prefixed(message));
    }

    private int writeNow(int stream, Bytes data) {
        if (foreignLine != null) {
            foreignLine.endBeforeWriteTo(stream);
        }
        if (progress != null) {
            progress.beforeWrite(stream);
        }
        try {
            if (stream == OUTPUT) {
                outputPipe.moving(OUTPUT, data.length());
            }
            for (int at = 0, length; at < data.length(); at += length) {
                length = nativeBuffer.load(data.slice(at));
                Descriptors.writeFully(stream, nativeBuffer.address, length);
            }
        } catch (Errno e) {
            return e.number();
        }
        if (!data.isEmpty() && stream == OUTPUT) {
            outputInMidLine = !data.endsWith('\n');
        }
        if (!data.isEmpty() && (stream == ERROR || joined)) {
            errorInMidLine = !data.endsWith('\n');
        }
        if (progress != null) {
            progress.afterWrite(stream, data, errorInMidLine);
        }
        return 0;
    }
}
