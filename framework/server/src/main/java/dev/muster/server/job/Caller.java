package dev.muster.server.job;

import dev.muster.core.Bytes;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.Limit;
import dev.muster.posix.process.ThisProcess;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The process in which a job was typed: this one, or a DVM's client. */
public interface Caller {
    Caller SELF = new Self(null, true);

    int pid();

    Bytes folder();

    int umask();

    long softLimit(Limit limit);

    /** That of standard output, if it is a terminal. */
    OptionalInt terminalSize();

    /** Whether a rank on the head's machine may have the head's own standard input. */
    boolean sharesInput();

    /** Returns a path by which the head can read a file that the caller has named, or refuses. */
    String fileToRead(String kind, String name);

    Bytes fileToWrite(Bytes name);

    /** Returns the same caller, for a stored job that was typed in another folder and may have other input. */
    Caller in(Bytes folder, boolean ownInput);

    /** This process, with relative folders starting from {@code base} if that is given. */
    record Self(@Nullable Bytes base, boolean ownInput) implements Caller {
        @Override
        public int pid() {
            return ThisProcess.id();
        }

        @Override
        public Bytes folder() {
            return base != null ? base : ThisProcess.directory();
        }

        @Override
        public Caller in(Bytes folder, boolean withOwnInput) {
            return new Self(folder, withOwnInput);
        }

        @Override
        public int umask() {
            return ThisProcess.umask();
        }

        @Override
        public long softLimit(Limit limit) {
            return ThisProcess.softLimit(limit);
        }

        @Override
        public OptionalInt terminalSize() {
            return Terminals.size(StandardStreams.OUTPUT);
        }

        @Override
        public boolean sharesInput() {
            return ownInput && !Terminals.isTerminal(0);
        }

        @Override
        public String fileToRead(String kind, String name) {
            return name;
        }

        @Override
        public Bytes fileToWrite(Bytes name) {
            return name;
        }
    }
}
