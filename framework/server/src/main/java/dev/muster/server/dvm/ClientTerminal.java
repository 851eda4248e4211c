package dev.muster.server.dvm;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.LastNotice;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.OutputWritten;
import dev.muster.dvm.ControlMessages.RanksOutput;
import dev.muster.dvm.ControlMessages.ShowProgress;
import dev.muster.dvm.ControlMessages.Tail;
import dev.muster.dvm.ControlMessages.WantInput;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.posix.io.LentInput;
import dev.muster.posix.io.StandardStreams;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.server.node.ProcessInput;
import dev.muster.server.terminal.TerminalOfClient;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The streams of a job's client, as the DVM sees them. */
final class ClientTerminal implements UserTerminal {
    /** Output that is not yet answered, or with stream 0 a callback that waits behind it. */
    private record UnansweredWrite(int stream, Runnable readerLeft, Consumer<Refusal> failed, Runnable done) {}

    private final Loop loop;
    private final ClientSession session;
    private final long id;
    private final ClientProcess client;
    private final boolean attached;
    private final Deque<UnansweredWrite> pending = new ArrayDeque<>();
    private @Nullable Consumer<Bytes> inputTaker;
    private Consumer<String> inputFailed = _ -> {};
    private @Nullable TerminalOfClient lent;
    private @Nullable NoticeFormatter formatter;
    private boolean progressShown;
    private boolean waitIsUnseen;
    private boolean closed;

    ClientTerminal(Loop loop, ClientSession session, long id, boolean attached) {
        this.loop = loop;
        this.session = session;
        this.id = id;
        this.client = session.client();
        this.attached = attached;
    }

    @Override
    public boolean hasJoinedStreams() {
        return client.hasJoinedStreams();
    }

    /** For a minimal client. */
    void formatNotices() {
        formatter = new NoticeFormatter(
                hasJoinedStreams(), message -> session.connection().send(id, message));
    }

    int umask() {
        return client.umask();
    }

    @Override
    public void write(Output.Channel channel, Bytes data, Sink.Listener listener, Runnable done) {
        int stream = channel == Output.Channel.STDOUT ? StandardStreams.OUTPUT : StandardStreams.ERROR;
        write(stream, data, listener::readerLeft, listener::failed, done);
    }

    /** Writes lines of the job's log, whose loss does not fail the job. */
    void log(String lines) {
        write(StandardStreams.ERROR, Bytes.utf8(lines), () -> {}, _ -> {}, () -> {});
    }

    private void write(int stream, Bytes data, Runnable readerLeft, Consumer<Refusal> failed, Runnable done) {
        if (closed) {
            loop.post(done);
        } else {
            pending.add(new UnansweredWrite(stream, readerLeft, failed, done));
            send(new RanksOutput(stream, new Tail(data)));
        }
    }

    @Override
    public void whenWritten(Runnable callback) {
        pending.add(new UnansweredWrite(0, () -> {}, _ -> {}, callback));
        releaseWaiters();
    }

    /** Takes the client's answer to the oldest output. */
    void written(OutputWritten answer) {
        UnansweredWrite write = pending.remove();
        if (answer.outcome() == OutputWritten.WriteOutcome.READER_LEFT) {
            loop.post(write.readerLeft);
        } else if (answer.outcome() == OutputWritten.WriteOutcome.FAILED) {
            loop.post(() -> write.failed.accept(StandardStreams.lost(write.stream, answer.failure())));
        }
        loop.post(write.done);
        releaseWaiters();
    }

    private void releaseWaiters() {
        while (!pending.isEmpty() && (closed || pending.element().stream == 0)) {
            loop.post(pending.remove().done);
        }
    }

    @Override
    public boolean countsWaitInTimeout() {
        return attached && !waitIsUnseen;
    }

    /** For a job whose caller does not know that it may wait for slots. */
    void leaveWaitOutOfTimeout() {
        waitIsUnseen = true;
    }

    /** For a job that was queued among many, the wait for a turn is no news. */
    @Override
    public void sayWaiting(String message) {
        if (attached) {
            say(message);
        }
    }

    boolean hasUnwrittenOutput() {
        return !pending.isEmpty();
    }

    @Override
    public void say(String message) {
        send(new Notice(new Tail(message)));
    }

    @Override
    public void sayPastStuckOutput(String message) {
        send(attached ? new LastNotice(new Tail(message)) : new Notice(new Tail(message)));
    }

    @Override
    public void showProgress(String line) {
        boolean wanted = line.isEmpty()
                ? progressShown
                : attached
                        && client.process().terminalSize(StandardStreams.ERROR).isPresent()
                        && !client.process().isInBackground();
        if (wanted) {
            progressShown = !line.isEmpty();
            send(new ShowProgress(new Tail(line)));
        }
    }

    /** The job's standard input. One that is not attached has none. */
    Optional<UserInput> input(Supplier<Optional<LentInput>> lentInput) {
        return attached
                ? Optional.of(new ProcessInput(loop, client.process().pid(), this::read, lentInput))
                : Optional.empty();
    }

    private void read(Consumer<Bytes> taker, Consumer<String> failed) {
        inputTaker = taker;
        inputFailed = failed;
        send(new WantInput());
    }

    void input(Bytes data) {
        Consumer<Bytes> taker = requireNonNull(inputTaker);
        inputTaker = null;
        loop.post(() -> taker.accept(data));
    }

    void inputFailed(String why) {
        loop.post(() -> inputFailed.accept(why));
    }

    @Override
    public TerminalAccess access() {
        if (!attached) {
            return UserTerminal.super.access();
        }
        lent = new TerminalOfClient(
                loop,
                client.process().pid(),
                this::send,
                (data, written) -> write(RanksOutput.TERMINAL, data, () -> {}, _ -> {}, written));
        return lent;
    }

    /** Takes what the client says of the terminal that a rank has. */
    void fromTerminal(Record message) {
        requireNonNull(lent).received(message);
    }

    /** From now on, output is dropped. */
    void close() {
        closed = true;
        releaseWaiters();
    }

    private void send(Record message) {
        if (closed) {
            return;
        }
        if (formatter == null) {
            session.connection().send(id, message);
        } else {
            formatter.send(message);
        }
    }
}
