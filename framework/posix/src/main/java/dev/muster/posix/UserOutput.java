package dev.muster.posix;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Where the ranks' output reaches the user: this process's streams, or in a DVM those of a job's client. */
public interface UserOutput {
    /** Whether both streams lead to the same place. */
    boolean areJoined();

    /** Calls back on the loop: {@code done} always, and one of the others before it if the write failed. */
    void writeRanksOutput(int stream, Bytes data, Runnable readerLeft, Consumer<Refusal> failed, Runnable done);

    /** Calls back on the loop when all that came before is written. */
    void whenWritten(Runnable callback);

    /** The umask of the user's files, or nothing if it is this process's. */
    OptionalInt umask();
}
