package dev.muster.runtime;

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

/** Runs programs for one job, so that what its callbacks throw fails that job alone. */
record JobProcesses(Processes processes, JobLoop loop) implements Processes {
    @Override
    public boolean exists(String program) {
        return processes.exists(program);
    }

    @Override
    public void reserve(int count) {
        processes.reserve(count);
    }

    @Override
    public ChildProcess start(Command command) {
        return new JobChild(processes.start(command), loop);
    }

    @Override
    public Runnable startIfKilled(Command command, Duration limit) {
        return processes.startIfKilled(command, limit);
    }

    private record JobChild(ChildProcess child, JobLoop loop) implements ChildProcess {
        @Override
        public Conduit stream() {
            return new JobConduit(child.stream(), loop);
        }

        @Override
        public void onErrorLine(Predicate<String> takes) {
            child.onErrorLine(line -> {
                boolean[] taken = {false};
                loop.execute(() -> taken[0] = takes.test(line));
                return taken[0];
            });
        }

        @Override
        public void onExit(Consumer<ExitStatus> exited) {
            child.onExit(exit -> loop.execute(() -> exited.accept(exit)));
        }

        @Override
        public String lastLines() {
            return child.lastLines();
        }

        @Override
        public void terminate() {
            child.terminate();
        }

        @Override
        public void kill() {
            child.kill();
        }
    }

    record JobConduit(Conduit stream, JobLoop loop) implements Conduit {
        @Override
        public void onReadable(@Nullable Runnable reader) {
            stream.onReadable(reader == null ? null : () -> loop.execute(reader));
        }

        @Override
        public @Nullable Bytes read() {
            return stream.read();
        }

        @Override
        public void write(Bytes data) {
            stream.write(data);
        }

        @Override
        public void whenWritten(Runnable callback) {
            stream.whenWritten(() -> loop.execute(callback));
        }

        @Override
        public void closeOutput() {
            stream.closeOutput();
        }

        @Override
        public void close() {
            stream.close();
        }
    }
}
