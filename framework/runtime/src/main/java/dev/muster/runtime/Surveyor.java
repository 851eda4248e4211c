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

    Surveyor(FanOut fanOut, JobSpec spec) {
        this.fanOut = fanOut;
        this.spec = spec;
    }

    /** Those who ask while a survey is under way share its result. */
    void survey(Consumer<Survey> asker) {
        askers.add(asker);
        if (askers.size() == 1) {
            fanOut.send(Tags.SURVEY, Bytes.EMPTY, TIME_TO_ANSWER, this::conclude);
        }
    }

    private void conclude(Map<Integer, Bytes> results) {
        Map<Integer, NodeStatus> answers = new HashMap<>();
        results.forEach((daemon, result) -> answers.put(daemon, NodeStatus.read(new WireReader(result))));
        Survey survey = new Survey(spec, answers);
        List<Consumer<Survey>> waiting = List.copyOf(askers);
        askers.clear();
        waiting.forEach(asker -> asker.accept(survey));
    }
}
