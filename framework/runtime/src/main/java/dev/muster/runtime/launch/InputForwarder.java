package dev.muster.runtime.launch;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.InputCredit;
import dev.muster.runtime.protocol.LaunchMessages.InputData;
import dev.muster.runtime.protocol.LaunchMessages.InputUnwanted;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends standard input to the ranks of one launch that cannot inherit it, no faster than the slowest takes it. */
public final class InputForwarder {
    private final Loop loop;
    private final TypedMessenger channel;
    private final int[] daemons;
    private final Consumer<Refusal> failed;
    private final CreditWindow window;
    /** Nothing is read until every reader has started. */
    private final Set<Integer> starting = new HashSet<>();

    /** It is null when no more is to be sent. */
    private JobInput.@Nullable Reader source;

    private boolean reading;

    /** {@code daemons} are those that have a reader. */
    public InputForwarder(Loop loop, TypedMessenger channel, JobInput input, Ranges daemons, Consumer<Refusal> failed) {
        this.loop = loop;
        this.channel = channel;
        this.daemons = daemons.toArray();
        this.failed = failed;
        window = new CreditWindow(LaunchSpec.INPUT_WINDOW_BYTES, this.daemons);
        for (int daemon : this.daemons) {
            starting.add(daemon);
        }
        if (!daemons.isEmpty()) {
            source = input.open(data -> loop.post(() -> forward(data)), this::fail);
        }
        channel.listen(InputCredit.class, (daemon, credit) -> {
            starting.remove(daemon);
            window.acknowledged(daemon, credit.taken());
            readIfWanted();
        });
        channel.listen(InputUnwanted.class, (daemon, _) -> leaveOut(daemon));
    }

    /** A daemon that is lost or has no reader left must not hold up the others. */
    void leaveOut(int daemon) {
        starting.remove(daemon);
        window.remove(daemon);
        if (!window.hasReceivers()) {
            stop();
        }
        readIfWanted();
    }

    public void stop() {
        JobInput.Reader open = source;
        source = null;
        if (open != null) {
            open.close();
        }
    }

    private void readIfWanted() {
        if (!reading && source != null && starting.isEmpty() && window.isOpen()) {
            reading = true;
            source.next();
        }
    }

    /** The ranks get no end of file, which would pass off half of the input as the whole. */
    private void fail(Refusal reason) {
        if (source != null) {
            stop();
            loop.post(() -> failed.accept(reason));
        }
    }

    private void forward(Bytes data) {
        if (source == null) {
            return;
        }
        reading = false;
        if (data.isEmpty()) {
            stop();
        }
        window.sent(data.length());
        if (daemons.length == 1) {
            channel.send(daemons[0], new InputData(data));
        } else {
            channel.broadcast(new InputData(data));
        }
        readIfWanted();
    }
}
