package dev.muster.pmi.pmix.relay;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;

/** What a client of libpmix first sends. The job's name and a zero byte are followed by the rank, in four bytes. */
public final class Greeting {
    public static final int NO_RANK = -1;

    private final Bytes bytes;
    private final int rankOffset;

    /** Takes the job's name with one character per byte. */
    Greeting(Bytes bytes, String jobName) {
        this.bytes = bytes;
        rankOffset = bytes.toLatin1().indexOf(jobName) + jobName.length() + 1;
    }

    public Bytes bytes() {
        return bytes;
    }

    public int rank() {
        return rankOffset + Integer.BYTES > bytes.length()
                ? NO_RANK
                : bytes.slice(rankOffset).asBuffer().getInt();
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
