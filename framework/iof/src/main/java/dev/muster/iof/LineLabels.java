package dev.muster.iof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Bytes;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Puts the time and the rank, as asked for and with the job's numbers, before each line that goes to one place. */
public final class LineLabels {
    static final String TIME_FORMAT = "uuuu-MM-dd'T'HH:mm:ss.SSSXXX";

    private static final long NOBODY = -1;

    /** Its buffers grow with the largest message, and there may be a place for each of thousands of ranks. */
    private static final ThreadLocal<LineEnds> LINES = ThreadLocal.withInitial(LineEnds::new);

    /** The job, rank and channel whose line is unfinished. */
    private long inMidLine = NOBODY;

    public LineLabels() {}

    /** Where another writer's line is unfinished it is ended, so that no line has two labels or the wrong one. */
    public Bytes apply(OutputRequest request, Output output) {
        return apply("", request, output);
    }

    Bytes apply(String first, OutputRequest request, Output output) {
        Bytes data = output.data();
        byte[] label = label(first, request, output);
        if (label.length == 0) {
            return data;
        }
        long writer = ((long) request.number() << 32)
                + 2L * output.rank()
                + (output.channel() == Output.Channel.STDOUT ? 0 : 1);
        LineEnds lines = LINES.get();
        lines.find(data);
        Bytes labelled =
                labelled(lines, label, data.length(), inMidLine != NOBODY && inMidLine != writer, inMidLine != writer);
        inMidLine = data.endsWith('\n') ? NOBODY : writer;
        return labelled;
    }

    private static byte[] label(String first, OutputRequest request, Output output) {
        String start = request.timestamped() ? first + Clock.FORMAT.format(output.time()) + " " : first;
        Optional<RankPattern> tag = request.layout().tag();
        if (tag.isPresent()) {
            return Bytes.utf8(start).concat(tag.get().fill(request, output)).toArray();
        }
        return (request.tagged() ? start + "[" + jobOf(request) + output.rank() + "] " : start).getBytes(UTF_8);
    }

    private static String jobOf(OutputRequest request) {
        OptionalLong line = request.layout().batchLine();
        return (line.isPresent() ? line.getAsLong() + "/" : "") + (request.number() == 1 ? "" : request.number() + ":");
    }

    /** The hot loop has a method of its own, which is quick to compile. */
    private static Bytes labelled(
            LineEnds lines, byte[] label, int textLength, boolean endsOtherLine, boolean labelsFirst) {
        byte[] text = lines.text();
        int[] ends = lines.ends();
        int count = lines.count();
        byte[] labelled = new byte[1 + textLength + count * label.length];
        int used = 0;
        if (endsOtherLine) {
            labelled[used++] = '\n';
        }
        for (int line = 0, start = 0; line < count; line++) {
            if (line > 0 || labelsFirst) {
                System.arraycopy(label, 0, labelled, used, label.length);
                used += label.length;
            }
            int length = ends[line] - start;
            System.arraycopy(text, start, labelled, used, length);
            start += length;
            used += length;
        }
        return Bytes.wrap(labelled).slice(0, used);
    }

    /** Apart, so that only a run with timestamps loads the time zones. */
    private static final class Clock {
        static final DateTimeFormatter FORMAT =
                DateTimeFormatter.ofPattern(TIME_FORMAT, Locale.ROOT).withZone(ZoneId.systemDefault());
    }
}
