package dev.muster.iof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Bytes;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Puts the time and the rank, as asked for and with a spawned job's number, before each line that goes to one place. */
public final class LineLabels {
    private static final long NOBODY = -1;

    private final OutputRequest request;

    /** The rank and channel whose line is unfinished. */
    private long inMidLine = NOBODY;

    public LineLabels(OutputRequest request) {
        this.request = request;
    }

    /** Where another writer's line is unfinished it is ended, so that no line has two labels or the wrong one. */
    public Bytes apply(Output output) {
        Bytes data = output.data();
        if (!request.tagged() && !request.timestamped()) {
            return data;
        }
        byte[] label = ((request.timestamped() ? Clock.FORMAT.format(output.time()) + " " : "")
                        + (request.tagged()
                                ? "[" + (request.number() == 1 ? "" : request.number() + ":") + output.rank() + "] "
                                : ""))
                .getBytes(UTF_8);
        long writer = 2L * output.rank() + (output.channel() == Output.Channel.STDOUT ? 0 : 1);
        int lines = 1;
        for (int at = data.indexOf('\n', 0); at >= 0; at = data.indexOf('\n', at + 1)) {
            lines++;
        }
        byte[] labelled = new byte[1 + data.length() + lines * label.length];
        int used = 0;
        if (inMidLine != NOBODY && inMidLine != writer) {
            labelled[used++] = '\n';
        }
        for (int start = 0, end; start < data.length(); start = end) {
            int newline = data.indexOf('\n', start);
            end = newline < 0 ? data.length() : newline + 1;
            if (start > 0 || inMidLine != writer) {
                System.arraycopy(label, 0, labelled, used, label.length);
                used += label.length;
            }
            data.slice(start, end).copyTo(labelled, used);
            used += end - start;
        }
        inMidLine = data.endsWith('\n') ? NOBODY : writer;
        return Bytes.wrap(labelled).slice(0, used);
    }

    /** Apart, so that only a run with timestamps loads the time zones. */
    private static final class Clock {
        static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT)
                .withZone(ZoneId.systemDefault());
    }
}
