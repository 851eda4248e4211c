package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Asks every daemon how its ranks stand, and waits a short time for the answers. */
final class Surveyor {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(2);

    private final Loop loop;
    private final Router router;
    private final Fleet fleet;
    private final JobSpec spec;
    private final List<Consumer<Survey>> askers = new ArrayList<>();
    private Map<Integer, NodeStatus> answers = new HashMap<>();
    private RollCall heard;
    private long round;

    Surveyor(Loop loop, Router router, Fleet fleet, JobSpec spec) {
        this.loop = loop;
        this.router = router;
        this.fleet = fleet;
        this.spec = spec;
        heard = new RollCall(fleet);
        router.listen(Tags.STATUS, (daemon, message) -> {
            if (message.number() == round) {
                answers.put(daemon, NodeStatus.read(message));
                heard.heard(daemon);
                if (heard.isComplete()) {
                    conclude(round);
                }
            }
        });
    }

    /** Those who ask while a survey is under way share its result. */
    void survey(Consumer<Survey> asker) {
        askers.add(asker);
        if (askers.size() == 1) {
            long asked = round;
            router.broadcast(
                    Tags.SURVEY, Lane.CONTROL, new WireWriter().number(asked).toBytes());
            loop.after(TIME_TO_ANSWER, () -> conclude(asked));
        }
    }

    private void conclude(long asked) {
        if (asked != round) {
            return;
        }
        round++;
        Survey survey = new Survey(spec.namespace(), spec.daemons(), answers);
        List<Consumer<Survey>> waiting = List.copyOf(askers);
        askers.clear();
        answers = new HashMap<>();
        heard = new RollCall(fleet);
        waiting.forEach(asker -> asker.accept(survey));
    }
}
