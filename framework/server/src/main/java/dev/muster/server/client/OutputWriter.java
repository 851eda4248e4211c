package dev.muster.server.client;

import dev.muster.core.Bytes;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.OutputWritten;
import dev.muster.dvm.ControlMessages.RanksOutput;
import dev.muster.dvm.ControlMessages.ReleaseTerminal;
import dev.muster.dvm.ControlMessages.ShowProgress;
import dev.muster.dvm.ControlMessages.TakeTerminal;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.Frame;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.terminal.RawTerminal;
import dev.muster.server.terminal.TerminalRelay;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Writes what a DVM sends for a job. It has a thread of its own, so that stuck output holds up no signal or result. */
final class OutputWriter {
    private static final Bytes ERASE_LINE = Bytes.utf8("\r\033[K");
    private static final long RETRY_NS = 2_000_000;

    private final DvmConnection dvm;
    private final Deque<Frame> queue = new ArrayDeque<>();
    private final FileChannel output = new FileOutputStream(FileDescriptor.out).getChannel();
    private final FileChannel errors = new FileOutputStream(FileDescriptor.err).getChannel();
    private volatile @Nullable RawTerminal terminal;
    private boolean impatient;
    private volatile boolean errorInMidLine;
    private boolean progressShown;

    OutputWriter(DvmConnection dvm) {
        this.dvm = dvm;
    }

    void start(Runnable first) {
        Thread writer = new Thread(
                () -> {
                    first.run();
                    boolean joined = ThisProcess.hasJoinedStreams();
                    while (true) {
                        show(next(), joined);
                        done();
                    }
                },
                "muster-console");
        writer.setDaemon(true);
        writer.start();
    }

    synchronized void add(Frame frame) {
        queue.add(frame);
        notifyAll();
    }

    /** Waits until all is written, or after a signal until nothing has been for a second. */
    synchronized void finish() {
        while (!queue.isEmpty()) {
            int before = queue.size();
            boolean lastTry = impatient;
            pause(lastTry ? 1000 : 0);
            if (lastTry && queue.size() == before) {
                return;
            }
        }
    }

    synchronized void stopWaiting() {
        impatient = true;
        notifyAll();
    }

    void sayPastStuckOutput(String message) {
        StandardStreams.writeErrorIfRoom(Bytes.utf8(spoken(message)));
    }

    private synchronized Frame next() {
        while (queue.isEmpty()) {
            pause(0);
        }
        return queue.element();
    }

    private synchronized void done() {
        queue.remove();
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The callers have the loops.
    private synchronized void pause(long limitMs) {
        try {
            wait(limitMs);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void show(Frame frame, boolean joined) {
        if (progressShown) {
            progressShown = false;
            write(errors, ERASE_LINE);
        }
        RawTerminal lent = terminal;
        if (lent != null && showsOnTerminal(lent, frame)) {
            return;
        }
        if (frame.message() instanceof RanksOutput ranks) {
            boolean isError = ranks.stream() == StandardStreams.ERROR;
            Bytes data = ranks.data().bytes();
            String failure = write(isError ? errors : output, data);
            if (failure.isEmpty() && !data.isEmpty() && (isError || joined)) {
                errorInMidLine = !data.endsWith('\n');
            }
            // NIO gives no errno, and the launcher script has fixed the language of its words.
            OutputWritten.WriteOutcome failed = failure.equals("Broken pipe")
                    ? OutputWritten.WriteOutcome.READER_LEFT
                    : OutputWritten.WriteOutcome.FAILED;
            dvm.send(frame.id(), failure.isEmpty() ? OutputWritten.WELL : new OutputWritten(failed, failure));
        } else if (frame.message() instanceof Notice notice) {
            write(errors, Bytes.utf8(spoken(notice.text().toString())));
            errorInMidLine = false;
        } else if (frame.message() instanceof ShowProgress progress
                && !errorInMidLine
                && !progress.line().bytes().isEmpty()) {
            write(errors, Bytes.utf8("muster: " + progress.line()));
            progressShown = true;
        } else if (frame.message() instanceof TakeTerminal) {
            RawTerminal taken = lent == null ? new RawTerminal() : lent;
            terminal = taken;
            TerminalRelay.start(taken, dvm, frame.id());
        } else if (frame.message() instanceof ReleaseTerminal) {
            releaseTerminal();
        }
    }

    /** Returns whether the frame was for the terminal that a rank has. Other text gets a line of its own there. */
    private boolean showsOnTerminal(RawTerminal lent, Frame frame) {
        if (frame.message() instanceof RanksOutput ranks) {
            if (ranks.stream() == RanksOutput.TERMINAL) {
                lent.show(ranks.data().bytes());
                dvm.send(frame.id(), OutputWritten.WELL);
                return true;
            }
            lent.endBeforeWriteTo(ranks.stream());
        } else if (frame.message() instanceof Notice) {
            lent.endBeforeWriteTo(StandardStreams.ERROR);
        }
        return false;
    }

    /** Restores the terminal's modes, if a rank has it. */
    void releaseTerminal() {
        RawTerminal lent = terminal;
        if (lent != null) {
            lent.release();
        }
    }

    private String spoken(String message) {
        return (errorInMidLine ? "\n" : "") + StandardStreams.prefixed(message);
    }

    /** Returns the system's words for a failure, or none. */
    private static String write(FileChannel stream, Bytes data) {
        try {
            for (ByteBuffer rest = data.asBuffer(); rest.hasRemaining(); ) {
                if (stream.write(rest) == 0) {
                    // The caller has made it non-blocking.
                    LockSupport.parkNanos(RETRY_NS);
                }
            }
            return "";
        } catch (IOException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
