package dev.muster.pmi.pmix.relay;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.PmixVersion;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What a client of libpmix first sends. The job's name and a zero byte are followed by the rank, in four bytes. */
public final class Greeting {
    public static final int NO_RANK = -1;

    private static final int HEADER_BYTES = 16;
    private static final int LENGTH_OFFSET = 8;

    private final Bytes bytes;
    private final int rankOffset;

    /** Takes the job's name with one character per byte. */
    Greeting(Bytes bytes, String jobName) {
        this.bytes = bytes;
        rankOffset = bytes.toLatin1().indexOf(jobName) + jobName.length() + 1;
    }

    public int rank() {
        return rankOffset + Integer.BYTES > bytes.length()
                ? NO_RANK
                : bytes.slice(rankOffset).asBuffer().getInt();
    }

    /**
     * Older clients, such as that of Open MPI 4.1, end their greeting with a spare zero byte. libpmix 6 takes it for a list of
     * keys, and prints an error for each rank.
     */
    Bytes withoutSpareByte() {
        // After the rank come the client's version, its encoding, a byte for its kind of buffer, and its store.
        int end = afterText(afterText(afterText(rankOffset + Integer.BYTES)) + 1);
        ByteBuffer copy = ByteBuffer.wrap(bytes.toArray()).order(ByteOrder.nativeOrder());
        if (end != bytes.length() - 1
                || end < HEADER_BYTES
                || copy.get(end) != 0
                || copy.getInt(LENGTH_OFFSET) != bytes.length() - HEADER_BYTES) {
            return bytes;
        }
        return Bytes.wrap(copy.putInt(LENGTH_OFFSET, end - HEADER_BYTES).array())
                .slice(0, end);
    }

    /** Returns the version of the client's libpmix, which is empty unless the greeting has come whole. */
    public String version() {
        int start = rankOffset + Integer.BYTES;
        if (start >= bytes.length()
                || bytes.length() < HEADER_BYTES
                || bytes.asBuffer().slice().order(ByteOrder.nativeOrder()).getInt(LENGTH_OFFSET)
                        != bytes.length() - HEADER_BYTES) {
            return "";
        }
        return bytes.slice(start, afterText(start) - 1).toLatin1();
    }

    /** Returns the oldest libpmix that can read what the client sends, whose encoding follows its version. */
    public PmixVersion oldestServer() {
        int start = afterText(rankOffset + Integer.BYTES);
        return version().isEmpty() || start >= bytes.length()
                ? PmixVersion.OLDEST
                : PmixVersion.toRead(bytes.slice(start, afterText(start) - 1).toLatin1());
    }

    private int afterText(int start) {
        int zero = start < bytes.length() ? bytes.indexOf('\0', start) : -1;
        return zero < 0 ? bytes.length() : zero + 1;
    }

    /** What another rank of this node would have sent. */
    Greeting from(int rank, String jobName) {
        return new Greeting(
                Bytes.wrap(ByteBuffer.wrap(bytes.toArray())
                        .putInt(rankOffset, rank)
                        .array()),
                jobName);
    }
}
