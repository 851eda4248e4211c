package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;

/** The end of what one rank has written to standard error. Its cost does not grow with the size of a write. */
final class ErrorTail {
    static final int MAX_BYTES = 4096;

    private byte[] buffer = new byte[0];
    private int length;
    private boolean cut;

    void add(Bytes data) {
        Bytes end = data.slice(Math.max(0, data.length() - MAX_BYTES));
        if (length + end.length() > buffer.length) {
            // Twice the room that is needed, so that short lines seldom move the earlier ones.
            int kept = Math.min(length, MAX_BYTES - end.length());
            int room = 2 * (kept + end.length());
            byte[] target = room > buffer.length ? new byte[room] : buffer;
            System.arraycopy(buffer, length - kept, target, 0, kept);
            cut |= kept < length;
            buffer = target;
            length = kept;
        }
        cut |= end.length() < data.length();
        end.copyTo(buffer, length);
        length += end.length();
    }

    /** Returns the last bytes, from the start of a line if there is one. */
    Bytes bytes() {
        Bytes last = Bytes.wrap(buffer).slice(Math.max(0, length - MAX_BYTES), length);
        int second = last.indexOf('\n', 0) + 1;
        boolean midLine = cut || length > MAX_BYTES;
        return Bytes.wrap(
                last.slice(midLine && second < last.length() ? second : 0).toArray());
    }
}
