package dev.muster.server.node;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.LentInput;
import dev.muster.posix.io.StandardInput;
import dev.muster.posix.process.ThisProcess;
import dev.muster.runtime.UserInput;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The standard input of the process in which a job was typed: this one, or a DVM's client. */
public final class ProcessInput implements UserInput {
    private final Loop loop;
    private final int pid;
    private final UserInput stream;
    private final Supplier<Optional<LentInput>> lent;
    private @Nullable FileInput file;

    /** {@code stream} reads it in order, and {@code lent} gives the descriptor that a client's rank may inherit. */
    public ProcessInput(Loop loop, int pid, UserInput stream, Supplier<Optional<LentInput>> lent) {
        this.lent = lent;
        this.loop = loop;
        this.pid = pid;
        this.stream = stream;
    }

    public static ProcessInput ofThisProcess(Loop loop) {
        return new ProcessInput(loop, ThisProcess.id(), new StandardInput(loop)::next, Optional::empty);
    }

    @Override
    public void read(Consumer<Bytes> taker, Consumer<String> failed) {
        stream.read(taker, failed);
    }

    @Override
    public boolean mayBeInherited() {
        return lent.get().isPresent() || pid == ThisProcess.id();
    }

    /** A DVM's daemons serve many clients, so only this process's own input is offered. */
    @Override
    public String offer() {
        boolean given = pid == ThisProcess.id() && !StoredInput.isWantedBy(pid);
        return given && loop instanceof EpollLoop own ? SharedInput.offer(own) : "";
    }

    /** It is looked at only when asked, before anything has been read. */
    @Override
    public boolean isFile() {
        if (file == null) {
            file = FileInput.ofProcess(loop, pid).orElse(null);
        }
        return file != null;
    }

    @Override
    public void readAt(long offset, Consumer<Bytes> taker, Consumer<String> failed) {
        requireNonNull(file).readAt(offset, taker, failed);
    }

    @Override
    public void rewind() {
        try {
            requireNonNull(file).begin();
            if (lent.get().isPresent()) {
                lent.get().get().seek(file.start());
            } else {
                new FileInputStream(FileDescriptor.in).getChannel().position(file.start());
            }
        } catch (IOException e) {
            throw new Refusal(
                    "cannot read standard input again: " + e.getMessage(),
                    "Leave the file as it is while the job runs. If the job needs none, add --stdin none.");
        }
    }
}
