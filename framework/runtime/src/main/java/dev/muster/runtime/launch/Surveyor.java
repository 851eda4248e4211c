package dev.muster.runtime.launch;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.runtime.Durations;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.FanOut;
import dev.muster.runtime.protocol.LaunchMessages.ReportStatus;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.NodeStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Asks every daemon of a launch how its ranks stand, and waits a short time for the answers. */
final class Surveyor {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(2);

    private final Node node;
    private final FanOut fanOut;
    private final LaunchSpec spec;
    private final List<Consumer<Survey>> askers = new ArrayList<>();
    private boolean underWay;
    private boolean waitExplained;
    private String lastWait = "";

    Surveyor(Node node, FanOut fanOut, LaunchSpec spec) {
        this.node = node;
        this.fanOut = fanOut;
        this.spec = spec;
    }

    /** Those who ask while a survey is under way share the next one, since its answers may be older than their question. */
    void survey(Consumer<Survey> asker) {
        askers.add(asker);
        if (!underWay) {
            begin();
        }
    }

    /** Says whom a fence waits for. Every daemon in it reports the wait, which leads to one survey. */
    void explainLongWait(BooleanSupplier wanted, Consumer<String> say) {
        if (waitExplained || !wanted.getAsBoolean()) {
            return;
        }
        waitExplained = true;
        node.loop().after(Durations.part(node.get(Frameworks.FENCE_WARNING), 2), () -> waitExplained = false);
        survey(survey -> {
            String wait = survey.describe();
            if (survey.isWaiting() && wanted.getAsBoolean() && !wait.equals(lastWait)) {
                lastWait = wait;
                say.accept(
                        "a fence is taking long, and the job goes on (--mca pmi_base_fence_warning SECONDS)\n" + wait);
            }
        });
    }

    private void begin() {
        List<Consumer<Survey>> served = List.copyOf(askers);
        askers.clear();
        underWay = true;
        fanOut.send(new ReportStatus(), TIME_TO_ANSWER, results -> conclude(results, served));
    }

    private void conclude(Map<Integer, Bytes> results, List<Consumer<Survey>> served) {
        Map<Integer, NodeStatus> answers = new HashMap<>();
        results.forEach((daemon, result) -> answers.put(daemon, RecordCodec.decode(NodeStatus.class, result)));
        Survey survey = new Survey(spec, answers);
        served.forEach(asker -> asker.accept(survey));
        underWay = false;
        if (!askers.isEmpty()) {
            begin();
        }
    }
}
