package dev.muster.server.batch;

import dev.muster.core.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;

/** Merges what many jobs write to one stream, so that no line holds the bytes of two. */
final class WholeLines {
    static final int MAX_HELD_BYTES = 1 << 20;

    private static final Bytes NEWLINE = Bytes.utf8("\n");
    private static final long NOBODY = -1;

    private final Map<Long, ByteArrayOutputStream> held = new HashMap<>();
    private long inMidLine = NOBODY;

    /** Returns what can be written now. */
    Bytes add(long job, Bytes data) {
        int end = data.lastIndexOf('\n') + 1;
        Bytes ready = end == 0 ? Bytes.EMPTY : take(job).concat(data.slice(0, end));
        if (end < data.length()) {
            ByteArrayOutputStream rest = held.computeIfAbsent(job, _ -> new ByteArrayOutputStream());
            rest.writeBytes(data.slice(end).toArray());
            if (rest.size() > MAX_HELD_BYTES) {
                ready = ready.concat(take(job));
            }
        }
        return written(job, ready);
    }

    /** Returns a last line that has no end. It gets one only if another job writes after it. */
    Bytes finish(long job) {
        return written(job, take(job));
    }

    private Bytes take(long job) {
        ByteArrayOutputStream rest = held.remove(job);
        return rest == null ? Bytes.EMPTY : Bytes.wrap(rest.toByteArray());
    }

    private Bytes written(long job, Bytes data) {
        if (data.isEmpty()) {
            return data;
        }
        boolean cutsIn = inMidLine != NOBODY && inMidLine != job;
        inMidLine = data.endsWith('\n') ? NOBODY : job;
        return cutsIn ? NEWLINE.concat(data) : data;
    }
}
