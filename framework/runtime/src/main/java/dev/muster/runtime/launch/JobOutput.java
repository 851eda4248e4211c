package dev.muster.runtime.launch;

import dev.muster.core.Node;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.mca.Selector;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A job's sinks, and all that goes to them. */
public final class JobOutput {
    private final List<Sink> sinks = new ArrayList<>();
    private final JobEvents events;
    private long messagesWritten;
    private int messagesUnwritten;
    private @Nullable Runnable whenIdle;
    private boolean closing;

    /** Opens the sinks, or refuses. */
    public JobOutput(Node node, Selector selector, OutputRequest wanted, Sink.Listener listener) {
        selector.openAll(Frameworks.IOF, iof -> sinks.add(iof.component().open(node, wanted, listener)));
        events = new JobEvents(sinks);
        events.started(wanted.job(), wanted.namespace());
    }

    public boolean wantsRankEvents() {
        for (Sink sink : sinks) {
            if (sink.wantsRankEvents()) {
                return true;
            }
        }
        return false;
    }

    public boolean mixesStreams() {
        for (Sink sink : sinks) {
            if (!sink.mixesStreams()) {
                return false;
            }
        }
        return true;
    }

    public JobEvents events() {
        return events;
    }

    /** Rises as long as output is not stuck. */
    public long progress() {
        return messagesWritten;
    }

    void write(Output output, Runnable written) {
        if (closing) {
            return;
        }
        messagesUnwritten++;
        Countdown all = new Countdown(sinks.size() + 1, () -> {
            messagesWritten++;
            messagesUnwritten--;
            written.run();
            closeIfIdle();
        });
        for (Sink sink : sinks) {
            sink.write(output, all);
        }
        all.run();
    }

    /** The status is asked for after the last write, which may yet fail the job. */
    public void close(IntSupplier status, Runnable closed) {
        closing = true;
        whenIdle = () -> {
            events.ended(status.getAsInt());
            Countdown all = new Countdown(sinks.size() + 1, closed);
            for (Sink sink : sinks) {
                sink.close(all);
            }
            all.run();
        };
        closeIfIdle();
    }

    private void closeIfIdle() {
        Runnable close = whenIdle;
        if (close != null && messagesUnwritten == 0) {
            whenIdle = null;
            close.run();
        }
    }
}
