package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where jobs meet, on the head: names, fences over several namespaces, and questions from one to another. */
final class Rendezvous {
    private static final String ENDED = "one of its jobs has ended";

    private record FenceId(String series, SortedMap<String, Ranges> ranks) {}

    private record Arrival(Bytes contribution, Errand.Reply reply) {}

    private record Question(String namespace, Errand.Reply reply) {}

    private final Map<String, Launch> launches;
    private final PublishedNames names;
    /** For each daemon that takes part, its arrivals at this fence and at later ones of the series. */
    private final Map<FenceId, SortedMap<Integer, Deque<Arrival>>> fences = new HashMap<>();

    private final Map<Long, Question> questions = new HashMap<>();
    private long nextQuestion;

    /** {@code launches} are those that run, by their namespaces. */
    Rendezvous(Loop loop, Map<String, Launch> launches) {
        this.launches = launches;
        this.names = new PublishedNames(loop);
    }

    void serve(String job, Errand errand, WireReader in, Errand.Reply reply) {
        switch (errand) {
            case DESCRIBE -> describe(launches.get(in.text()), reply);
            case PUBLISH -> reply.send(names.publish(job, in.text(), in.bytes(), in.flag()), Bytes.EMPTY);
            case LOOKUP -> names.lookup(job, in.text(), Duration.ofMillis(in.number()), reply);
            case UNPUBLISH -> reply.send(names.unpublish(job, in.text()), Bytes.EMPTY);
            case FENCE -> arrive(in, reply);
            case ASK -> ask(in.text(), in.integer(), in.rest(), reply);
            case ANSWER ->
                Optional.ofNullable(questions.remove(reply.id()))
                        .ifPresent(question -> question.reply.send(in.flag(), in.rest()));
            case SPAWN -> throw new IllegalArgumentException("a spawn is its family's business");
        }
    }

    void ended(String job) {
        names.forget(job);
        questions.values().removeIf(question -> {
            boolean inVain = question.namespace.equals(job);
            if (inVain) {
                question.reply.no(ENDED);
            }
            return inVain;
        });
        for (FenceId id : List.copyOf(fences.keySet())) {
            if (id.ranks.containsKey(job)) {
                requireNonNull(fences.remove(id))
                        .values()
                        .forEach(arrivals -> arrivals.forEach(arrival -> arrival.reply.no(ENDED)));
            }
        }
    }

    private static void describe(@Nullable Launch launch, Errand.Reply reply) {
        WireWriter out = new WireWriter();
        if (launch != null) {
            launch.spec().namespace().write(out);
        }
        reply.send(launch != null, out.toBytes());
    }

    private void ask(String namespace, int rank, Bytes question, Errand.Reply reply) {
        Launch launch = launches.get(namespace);
        if (launch == null
                || rank < 0
                || rank >= launch.spec().namespace().size()
                || !launch.spec().scope().ranks().contains(rank)) {
            reply.no(ENDED);
            return;
        }
        questions.put(nextQuestion, new Question(namespace, reply));
        launch.channel()
                .send(
                        launch.spec().daemonOf(rank),
                        Tags.FOREIGN_QUESTION,
                        Lane.CONTROL,
                        new WireWriter().number(nextQuestion++).rest(question).toBytes());
    }

    private void arrive(WireReader in, Errand.Reply reply) {
        FenceId id = new FenceId(in.text(), new TreeMap<>());
        for (int left = in.integer(); left > 0; left--) {
            id.ranks.put(in.text(), Ranges.read(in));
        }
        SortedMap<Integer, Deque<Arrival>> arrivals = fences.containsKey(id) ? fences.get(id) : daemonsOf(id);
        Deque<Arrival> own = arrivals.get(reply.daemon());
        if (own == null) {
            reply.no(ENDED + ", or it names a rank that does not exist");
            return;
        }
        fences.put(id, arrivals);
        own.add(new Arrival(in.rest(), reply));
        if (arrivals.values().stream().noneMatch(Deque::isEmpty)) {
            List<Arrival> all = arrivals.values().stream().map(Deque::remove).toList();
            Bytes result = new WireWriter()
                    .list(all, (out, arrival) -> out.bytes(arrival.contribution))
                    .toBytes();
            all.forEach(arrival -> arrival.reply.yes(result));
            if (arrivals.values().stream().allMatch(Deque::isEmpty)) {
                fences.remove(id);
            }
        }
    }

    /** Returns none if the fence cannot be. */
    private SortedMap<Integer, Deque<Arrival>> daemonsOf(FenceId id) {
        SortedMap<Integer, Deque<Arrival>> daemons = new TreeMap<>();
        for (Map.Entry<String, Ranges> job : id.ranks.entrySet()) {
            Launch launch = launches.get(job.getKey());
            for (int rank : job.getValue().toArray()) {
                if (launch == null || rank >= launch.spec().namespace().size()) {
                    return new TreeMap<>();
                }
                daemons.computeIfAbsent(launch.spec().daemonOf(rank), _ -> new ArrayDeque<>());
            }
        }
        return daemons;
    }
}
