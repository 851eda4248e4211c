package dev.muster.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.RankRequests;
import dev.muster.iof.Sink;
import dev.muster.mca.Selector;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.TerminalAccess;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A job's sinks, and all that goes to them. */
public final class JobOutput {
    /** The built-in component that writes to the user's streams. */
    public static final String CONSOLE = "console";

    private final List<Sink> sinks = new ArrayList<>();
    private final JobEvents events;

    /** The channels that go to files and so not to the console. */
    private final List<Output.Channel> diverted = new ArrayList<>();

    private final RankRequests requests;
    private final boolean routed;
    private long messagesWritten;
    private int messagesUnwritten;
    private @Nullable Runnable whenIdle;
    private @Nullable Runnable onWritten;

    private @Nullable TerminalAccess terminal;
    private int terminalRank;
    private boolean closing;

    /** Opens the sinks, or refuses. {@code observers} are further ones, which are no components. */
    public JobOutput(Node node, Selector selector, OutputRequest wanted, Sink.Listener listener, List<Sink> observers) {
        requests = new RankRequests(wanted);
        routed = wanted.layout().hasRoutes();
        Map<String, Sink> opened = new LinkedHashMap<>();
        selector.openAll(
                Frameworks.IOF, iof -> opened.put(iof.name(), iof.component().open(node, wanted, listener)));
        if (!selector.areNamed(Frameworks.IOF)) {
            boolean copied = wanted.layout().isCopied();
            keepOneConsole(opened, wanted.filePrefix().isPresent() && !copied);
            for (Output.Channel channel : Output.Channel.values()) {
                if (!copied && wanted.layout().file(channel).isPresent()) {
                    diverted.add(channel);
                }
            }
        }
        sinks.addAll(opened.values());
        sinks.addAll(observers);
        events = new JobEvents(sinks);
        events.started(wanted.job(), wanted.namespace());
    }

    /**
     * Of the sinks that write the lines to the user's streams, keeps the preferred one, and the built-in one only if there is no other.
     * Output files take the place of them all.
     */
    private static void keepOneConsole(Map<String, Sink> opened, boolean toFiles) {
        List<String> consoles = new ArrayList<>();
        opened.forEach((name, sink) -> {
            if (sink.replacesConsole()) {
                consoles.add(name);
            }
        });
        if (consoles.remove(CONSOLE)) {
            consoles.add(CONSOLE);
        }
        for (int i = toFiles ? 0 : 1; i < consoles.size(); i++) {
            requireNonNull(opened.remove(consoles.get(i))).close(() -> {});
        }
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
        return !routed;
    }

    /** Tells the sinks what describes these ranks from now on. */
    public void restarted(OutputRequest request, Ranges ranks) {
        requests.restarted(request, ranks);
        sinks.forEach(sink -> sink.restarted(request, ranks));
    }

    private boolean isShown(Output output) {
        return requests.of(output.rank())
                .isRoutedToConsole(output.rank(), output.channel())
                .orElse(!diverted.contains(output.channel()));
    }

    /** What that rank shows on its terminal goes to the user's, and to no sink. */
    public void showOn(TerminalAccess access, int rank) {
        terminal = access;
        terminalRank = rank;
    }

    public JobEvents events() {
        return events;
    }

    /** Rises as long as output is not stuck. */
    public long progress() {
        return messagesWritten;
    }

    public boolean hasUnwritten() {
        return messagesUnwritten > 0;
    }

    /** Takes what is to run whenever the sinks have taken some output. */
    public void onWritten(Runnable listener) {
        onWritten = listener;
    }

    void write(Output output, Runnable written) {
        if (closing) {
            return;
        }
        messagesUnwritten++;
        Runnable done = () -> {
            messagesWritten++;
            messagesUnwritten--;
            if (onWritten != null) {
                onWritten.run();
            }
            written.run();
            closeIfIdle();
        };
        if (terminal != null && output.rank() == terminalRank && output.channel() == Output.Channel.STDERR) {
            terminal.show(output.data(), done);
            return;
        }
        Countdown all = new Countdown(sinks.size() + 1, done);
        boolean shown = isShown(output);
        for (Sink sink : sinks) {
            if (!shown && sink.replacesConsole()) {
                all.run();
            } else {
                sink.write(output, all);
            }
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
