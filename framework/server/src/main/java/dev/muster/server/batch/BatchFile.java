package dev.muster.server.batch;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the jobs of {@code --batch} one at a time, so that the file may be of any length, or a pipe. It blocks. */
public final class BatchFile {
    public static final int MAX_LINE_BYTES = 4 << 20;

    private static final String BYTE_ORDER_MARK = Bytes.utf8("\uFEFF").toLatin1();

    /**
     * A line that is neither blank nor a comment.
     *
     * @param fault why it is no job, if it is none
     */
    public record JobEntry(
            long number, List<Bytes> words, @Nullable String fault) {}

    private final String name;
    private final InputStream in;
    private final long size;
    private final Function<String, List<Bytes>> splitter;
    private long number;
    private boolean afterCarriageReturn;

    /** The splitter takes a line with one character for each byte, and returns its words or refuses. */
    public BatchFile(String name, InputStream in, long size, Function<String, List<Bytes>> splitter) {
        this.splitter = splitter;
        this.name = name;
        this.in = new BufferedInputStream(in);
        this.size = size;
    }

    public static BatchFile open(String file, Function<String, List<Bytes>> splitter) {
        try {
            return file.equals("-")
                    ? new BatchFile("standard input", new FileInputStream(FileDescriptor.in), 0, splitter)
                    : new BatchFile(file, FileNames.newInputStream(file), Files.size(FileNames.path(file)), splitter);
        } catch (IOException e) {
            throw unreadable(e.getMessage());
        }
    }

    private static Refusal unreadable(@Nullable String why) {
        return new Refusal("cannot read the batch file " + why, "Check the path and the file's permissions.");
    }

    /** Counts the jobs in a pass of its own, which any thread may make. A pipe has no size, and cannot be read twice. */
    OptionalLong count() {
        if (size == 0) {
            return OptionalLong.empty();
        }
        try (InputStream again = FileNames.newInputStream(name)) {
            BatchFile copy = new BatchFile(name, again, size, splitter);
            long jobs = 0;
            while (copy.next() != null) {
                jobs++;
            }
            return OptionalLong.of(jobs);
        } catch (IOException | Refusal e) {
            // The batch reports the fault when it gets there.
            return OptionalLong.empty();
        }
    }

    String name() {
        return name;
    }

    String place(long line) {
        return name + ", line " + line;
    }

    /** Returns null at the end, and refuses if the rest cannot be read. */
    @Nullable
    public JobEntry next() {
        for (String text = readLine(); text != null; text = readLine()) {
            try {
                // Files that were joined have a mark each.
                List<Bytes> words =
                        splitter.apply(text.substring(text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0));
                if (!words.isEmpty()) {
                    return new JobEntry(number, words, null);
                }
            } catch (Refusal e) {
                return new JobEntry(number, List.of(), e.getMessage());
            }
        }
        return null;
    }

    private @Nullable String readLine() {
        StringBuilder text = new StringBuilder();
        number++;
        try {
            for (int next = in.read(); next >= 0; next = in.read()) {
                boolean endsTheLastLine = next == '\n' && afterCarriageReturn;
                afterCarriageReturn = next == '\r';
                if (next == 0) {
                    throw new Refusal(place(number) + ": this is not UTF-8 text", "Save it as plain UTF-8 text.");
                } else if (next != '\r' && next != '\n') {
                    text.append((char) next);
                } else if (!endsTheLastLine) {
                    return text.toString();
                }
                if (text.length() > MAX_LINE_BYTES) {
                    throw new Refusal(
                            place(number) + ": the line is longer than the limit of " + (MAX_LINE_BYTES >> 20) + " MiB",
                            "Check that this is the file you meant.");
                }
            }
        } catch (IOException e) {
            throw unreadable(name + " (" + e.getMessage() + ")");
        }
        return text.isEmpty() ? null : text.toString();
    }
}
