package dev.muster.sim.cluster;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.ExitStatus;
import dev.muster.services.Processes;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs no program. Each command prints nothing, and ends with status 0 within a simulated millisecond. */
record SimProcesses(SimNode node) implements Processes {
    @Override
    public boolean exists(String program) {
        return true;
    }

    @Override
    public void reserve(int count) {}

    @Override
    public ChildProcess start(Command command) {
        return new Silent();
    }

    @Override
    public Runnable startIfKilled(Command command, Duration limit) {
        return () -> {};
    }

    private final class Silent implements ChildProcess, Conduit {
        private Consumer<ExitStatus> exited = _ -> {};

        Silent() {
            node.within(Timeline.MS, () -> exited.accept(new ExitStatus(0, 0)));
        }

        @Override
        public Conduit stream() {
            return this;
        }

        @Override
        public void onErrorLine(Predicate<String> takes) {}

        @Override
        public void onExit(Consumer<ExitStatus> callback) {
            exited = callback;
        }

        @Override
        public String lastLines() {
            return "";
        }

        @Override
        public void terminate() {}

        @Override
        public void kill() {}

        @Override
        public void onReadable(@Nullable Runnable reader) {
            if (reader != null) {
                node.post(reader);
            }
        }

        @Override
        public @Nullable Bytes read() {
            return null;
        }

        @Override
        public void write(Bytes data) {}

        @Override
        public void whenWritten(Runnable callback) {
            node.post(callback);
        }

        @Override
        public void closeOutput() {}

        @Override
        public void close() {}
    }
}
