package dev.muster.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Says at the end of a job with which status each rank last exited. It takes no output. */
public final class ExitReport implements Sink {
    private final Consumer<String> speaker;
    private final Map<Integer, Integer> statuses = new HashMap<>();

    /** {@code job} is 1, or the number of a spawned job. */
    public ExitReport(int job, Consumer<String> speaker) {
        this.speaker = job == 1 ? speaker : text -> speaker.accept("spawned job " + job + ": " + text);
    }

    @Override
    public void write(Output output, Runnable written) {
        written.run();
    }

    @Override
    public boolean wantsRankEvents() {
        return true;
    }

    @Override
    public boolean mixesStreams() {
        return true;
    }

    @Override
    public void event(JobEvent event) {
        if (event.name().equals("rankExit")) {
            statuses.put(number(event, "rank"), number(event, "status"));
        }
    }

    private static int number(JobEvent event, String field) {
        return (Integer) requireNonNull(event.fields().get(field));
    }

    @Override
    public void close(Runnable closed) {
        Map<Integer, List<Integer>> ranks = new TreeMap<>();
        statuses.forEach((rank, status) ->
                ranks.computeIfAbsent(status, _ -> new ArrayList<>()).add(rank));
        ranks.forEach(
                (status, those) -> speaker.accept(Ranges.of(those).named("rank") + " exited with status " + status));
        closed.run();
    }
}
