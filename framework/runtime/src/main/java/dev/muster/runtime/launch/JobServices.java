package dev.muster.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.JobServiceMessages.AskRank;
import dev.muster.runtime.protocol.JobServiceMessages.Contributions;
import dev.muster.runtime.protocol.JobServiceMessages.DescribeJob;
import dev.muster.runtime.protocol.JobServiceMessages.FenceJobs;
import dev.muster.runtime.protocol.JobServiceMessages.ForeignAnswer;
import dev.muster.runtime.protocol.JobServiceMessages.ForeignQuestion;
import dev.muster.runtime.protocol.JobServiceMessages.Lookup;
import dev.muster.runtime.protocol.JobServiceMessages.Publish;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import dev.muster.runtime.protocol.JobServiceMessages.Unpublish;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Serves what ranks ask about other jobs of the head: names, fences over several namespaces, and questions to a rank. */
public final class JobServices {
    private static final String ENDED = "one of its jobs has ended";

    private record Running(LaunchSpec spec, TypedMessenger channel) {}

    private record FenceId(String series, Map<String, Ranges> ranks) {}

    private record Arrival(Bytes contribution, Requester requester) {}

    private record Question(String namespace, Requester requester) {}

    private final Map<String, Running> launches = new HashMap<>();
    private final PublishedNames names;
    /** For each daemon that takes part, its arrivals at this fence and at later ones of the series. */
    private final Map<FenceId, SortedMap<Integer, Deque<Arrival>>> fences = new HashMap<>();

    private final Map<Long, Question> questions = new HashMap<>();
    private long nextQuestion;

    public JobServices(Loop loop) {
        this.names = new PublishedNames(loop);
    }

    /** Serves the launch, and makes it known to the others. */
    public void add(LaunchSpec spec, TypedMessenger channel) {
        String job = spec.namespace().name();
        launches.put(job, new Running(spec, channel));
        channel.listen(DescribeJob.class, (from, m) -> describe(m.namespace(), new Requester(channel, from, m.id())));
        channel.listen(
                Publish.class,
                (from, m) -> new Requester(channel, from, m.id())
                        .reply(names.publish(job, m.key(), m.value(), m.readOnce()), Bytes.EMPTY));
        channel.listen(
                Lookup.class,
                (from, m) -> names.lookup(job, m.key(), m.patience(), new Requester(channel, from, m.id())));
        channel.listen(
                Unpublish.class,
                (from, m) -> new Requester(channel, from, m.id()).reply(names.unpublish(job, m.key()), Bytes.EMPTY));
        channel.listen(FenceJobs.class, (from, m) -> arrive(m, new Requester(channel, from, m.id())));
        channel.listen(AskRank.class, (from, m) -> ask(m, new Requester(channel, from, m.id())));
        channel.listen(ForeignAnswer.class, (_, m) -> {
            Question question = questions.remove(m.id());
            if (question != null) {
                question.requester.reply(m.answer().isPresent(), m.answer().orElse(Bytes.EMPTY));
            }
        });
    }

    /** The launch's ranks are gone, so whatever waits for them fails. */
    public void remove(String job) {
        if (launches.remove(job) == null) {
            return;
        }
        names.forget(job);
        for (Long id : List.copyOf(questions.keySet())) {
            if (requireNonNull(questions.get(id)).namespace.equals(job)) {
                questions.remove(id).requester.fail(ENDED);
            }
        }
        for (FenceId id : List.copyOf(fences.keySet())) {
            if (id.ranks.containsKey(job)) {
                requireNonNull(fences.remove(id))
                        .values()
                        .forEach(arrivals -> arrivals.forEach(arrival -> arrival.requester.fail(ENDED)));
            }
        }
    }

    private void describe(String namespace, Requester requester) {
        Running launch = launches.get(namespace);
        if (launch == null) {
            requester.fail(ENDED);
        } else {
            requester.succeed(RecordCodec.encode(launch.spec.namespace()));
        }
    }

    private void ask(AskRank request, Requester requester) {
        Running launch = launches.get(request.namespace());
        if (launch == null || !launch.spec.ranks().contains(request.rank())) {
            requester.fail(ENDED);
            return;
        }
        questions.put(nextQuestion, new Question(request.namespace(), requester));
        launch.channel.send(
                launch.spec.daemonOf(request.rank()),
                new ForeignQuestion(nextQuestion++, request.protocol(), request.question()));
    }

    private void arrive(FenceJobs request, Requester requester) {
        FenceId id = new FenceId(request.series(), request.ranksByNamespace());
        SortedMap<Integer, Deque<Arrival>> arrivals = fences.containsKey(id) ? fences.get(id) : daemonsOf(id);
        Deque<Arrival> own = arrivals.get(requester.daemon());
        if (own == null) {
            requester.fail(ENDED + ", or it names a rank that does not exist");
            return;
        }
        fences.put(id, arrivals);
        own.add(new Arrival(request.contribution(), requester));
        if (arrivals.values().stream().noneMatch(Deque::isEmpty)) {
            List<Arrival> all = arrivals.values().stream().map(Deque::remove).toList();
            Bytes result = RecordCodec.encode(
                    new Contributions(all.stream().map(Arrival::contribution).toList()));
            all.forEach(arrival -> arrival.requester.succeed(result));
            if (arrivals.values().stream().allMatch(Deque::isEmpty)) {
                fences.remove(id);
            }
        }
    }

    /** Returns none if the fence names a job or a rank that does not exist. */
    private SortedMap<Integer, Deque<Arrival>> daemonsOf(FenceId id) {
        SortedMap<Integer, Deque<Arrival>> daemons = new TreeMap<>();
        for (Map.Entry<String, Ranges> job : id.ranks.entrySet()) {
            Running launch = launches.get(job.getKey());
            for (int rank : job.getValue().toArray()) {
                if (launch == null || rank >= launch.spec.namespace().size()) {
                    return new TreeMap<>();
                }
                daemons.computeIfAbsent(launch.spec.daemonOf(rank), _ -> new ArrayDeque<>());
            }
        }
        return daemons;
    }
}
