package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Terminals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A line of progress below the output, on the terminal of standard error. All calls come on the thread that writes both streams. */
final class ProgressLine {
    private static final Bytes ERASE_LINE = Bytes.utf8("\r\033[K");
    private static final int USUAL_COLUMNS = 80;

    /** A line that wraps cannot be erased, and the terminal may add ^C to it. */
    private static final int MARGIN = 3;

    /** The time that a reader such as tee gets to bring output to the terminal. */
    private static final Duration READERS_TIME = Duration.ofMillis(100);

    private final boolean joined;
    private final boolean outputIsFile = isFile(Path.of("/proc/self/fd/1"));
    private String text = "";
    private boolean shown;
    private boolean readerInMidLine;
    private long hiddenUntilNs = System.nanoTime();

    /** {@code joined} says whether standard output is this terminal too, and {@code outputInMidLine} how it stands so far. */
    ProgressLine(boolean joined, boolean outputInMidLine) {
        this.joined = joined;
        readerInMidLine = outputInMidLine && !joined && !outputIsFile;
    }

    private static boolean isFile(Path output) {
        try {
            return Files.isRegularFile(output) || Files.isSameFile(output, Path.of("/dev/null"));
        } catch (IOException e) {
            return false;
        }
    }

    /** Replaces the line. It stays hidden while the cursor is in the middle of another. */
    void show(String line, boolean inMidLine) {
        int columns = Terminals.size(StandardStreams.ERROR).orElse(0) >>> Short.SIZE;
        int room = Math.max(0, (columns == 0 ? USUAL_COLUMNS : columns) - MARGIN);
        String fitted = line.substring(0, Math.min(line.length(), room));
        if (Terminals.isInBackground(StandardStreams.ERROR)) {
            // The cursor is now where the shell has left it.
            shown = false;
            text = "";
        } else if (!shown || !fitted.equals(text)) {
            erase();
            text = fitted;
            restore(inMidLine);
        }
    }

    /** Gets out of the way of a write to that stream. */
    void beforeWrite(int stream) {
        if (stream == StandardStreams.ERROR || !outputIsFile) {
            erase();
        }
    }

    void afterWrite(int stream, Bytes data, boolean inMidLine) {
        if (stream == StandardStreams.OUTPUT && !joined && !outputIsFile && !data.isEmpty()) {
            readerInMidLine = !data.endsWith('\n');
            hiddenUntilNs = System.nanoTime() + READERS_TIME.toNanos();
        }
        restore(inMidLine);
    }

    private void restore(boolean inMidLine) {
        if (!shown && !inMidLine && !readerInMidLine && !text.isEmpty() && System.nanoTime() - hiddenUntilNs >= 0) {
            shown = true;
            write(Bytes.utf8(text));
        }
    }

    private void erase() {
        if (shown) {
            shown = false;
            write(ERASE_LINE);
        }
    }

    private void write(Bytes bytes) {
        try {
            Descriptors.writeFully(StandardStreams.ERROR, bytes);
        } catch (Errno e) {
            // A terminal that has hung up is no reason to lose output that goes elsewhere.
            shown = false;
            text = "";
        }
    }
}
