package dev.muster.runtime;

import dev.muster.core.Bytes;
import java.util.function.Consumer;

/**
 * A job's standard input, as the head reads it. Each read is answered once, on the loop: with bytes, with none at the end, or
 * with the system's words for a failure.
 */
public interface UserInput {
    /** Reads on from where the last such read ended. The caller waits for each answer. */
    void read(Consumer<Bytes> taker, Consumer<String> failed);

    /** Lets a daemon on this machine take the input itself, and returns the name to ask for. It is empty if there is no input. */
    default String offer() {
        return "";
    }

    /** Whether the odls can let a rank inherit it. */
    default boolean mayBeInherited() {
        return true;
    }

    /** Whether it is a regular file, which can be read again. Only a file is asked for the next two. */
    default boolean isFile() {
        return false;
    }

    /** The offset counts from where the file stood when the job was submitted. Several reads may be under way. */
    default void readAt(long offset, Consumer<Bytes> taker, Consumer<String> failed) {
        throw new UnsupportedOperationException("only a file can be read again");
    }

    /** Puts the file back where it stood, for a rank that inherits it. Or refuses. */
    default void rewind() {
        throw new UnsupportedOperationException("only a file can be read again");
    }
}
