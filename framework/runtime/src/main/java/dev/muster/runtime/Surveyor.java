package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Asks every daemon how its ranks stand, and waits a short time for the answers. */
final class Surveyor {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(2);

    private final FanOut fanOut;
    private final JobSpec spec;
    private final List<Consumer<Survey>> askers = new ArrayList<>();

    private boolean underWay;

    Surveyor(FanOut fanOut, JobSpec spec) {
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

    private void begin() {
        List<Consumer<Survey>> served = List.copyOf(askers);
        askers.clear();
        underWay = true;
        fanOut.send(Tags.SURVEY, Bytes.EMPTY, TIME_TO_ANSWER, results -> conclude(results, served));
    }

    private void conclude(Map<Integer, Bytes> results, List<Consumer<Survey>> served) {
        Map<Integer, NodeStatus> answers = new HashMap<>();
        results.forEach((daemon, result) -> answers.put(daemon, NodeStatus.read(new WireReader(result))));
        Survey survey = new Survey(spec, answers);
        served.forEach(asker -> asker.accept(survey));
        underWay = false;
        if (!askers.isEmpty()) {
            begin();
        }
    }
}
