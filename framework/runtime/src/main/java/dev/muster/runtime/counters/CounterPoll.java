package dev.muster.runtime.counters;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.protocol.FanOut;
import dev.muster.runtime.protocol.LaunchSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Asks the daemons of one launch for their ranks' counters. */
public final class CounterPoll {
    /** The tag of {@link ReportCounters}. A daemon listens only once one has come, so other jobs load nothing of this. */
    public static final String TAG = "ReportCounters";

    /** It is answered with {@link NodeCounters#answerOf}. */
    public record ReportCounters() {}

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(2);

    private final int jobNumber;
    private final LaunchSpec spec;
    private final FanOut fanOut;
    private final IntPredicate isLost;
    private final List<Consumer<List<NodeCounters>>> askers = new ArrayList<>();

    public CounterPoll(int jobNumber, LaunchSpec spec, FanOut fanOut, IntPredicate isLost) {
        this.jobNumber = jobNumber;
        this.spec = spec;
        this.fanOut = fanOut;
        this.isLost = isLost;
    }

    public static void askAll(List<CounterPoll> polls, Consumer<List<NodeCounters>> asker) {
        List<NodeCounters> nodes = new ArrayList<>();
        Countdown all = new Countdown(polls.size() + 1, () -> asker.accept(nodes));
        for (CounterPoll poll : polls) {
            poll.ask(some -> {
                nodes.addAll(some);
                all.run();
            });
        }
        all.run();
    }

    /** Those who ask while the daemons are being asked share the answers. */
    private void ask(Consumer<List<NodeCounters>> asker) {
        askers.add(asker);
        if (askers.size() == 1) {
            fanOut.send(new ReportCounters(), TIME_TO_ANSWER, this::conclude);
        }
    }

    private void conclude(Map<Integer, Bytes> answers) {
        List<NodeCounters> nodes = new ArrayList<>();
        List<String> hosts = spec.namespace().nodes();
        for (int node = 0; node < hosts.size(); node++) {
            int daemon = spec.daemonOfNode().nodeOf(node);
            Bytes answer = answers.getOrDefault(daemon, Bytes.EMPTY);
            Ranges unanswered = answer.isEmpty() ? Ranges.of(spec.ranksOf(daemon)) : Ranges.NONE;
            nodes.add(new NodeCounters(jobNumber, spec.id(), hosts.get(node), answer, unanswered, isLost.test(daemon)));
        }
        List<Consumer<List<NodeCounters>>> served = List.copyOf(askers);
        askers.clear();
        served.forEach(asker -> asker.accept(nodes));
    }
}
