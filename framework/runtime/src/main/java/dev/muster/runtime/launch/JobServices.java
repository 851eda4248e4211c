package dev.muster.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.JobServiceMessages.AskRank;
import dev.muster.runtime.protocol.JobServiceMessages.BroadcastToJobs;
import dev.muster.runtime.protocol.JobServiceMessages.Contributions;
import dev.muster.runtime.protocol.JobServiceMessages.DescribeJob;
import dev.muster.runtime.protocol.JobServiceMessages.FenceJobs;
import dev.muster.runtime.protocol.JobServiceMessages.ForeignAnswer;
import dev.muster.runtime.protocol.JobServiceMessages.ForeignQuestion;
import dev.muster.runtime.protocol.JobServiceMessages.Lookup;
import dev.muster.runtime.protocol.JobServiceMessages.LossNotice;
import dev.muster.runtime.protocol.JobServiceMessages.PmiBroadcast;
import dev.muster.runtime.protocol.JobServiceMessages.Publish;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import dev.muster.runtime.protocol.JobServiceMessages.Unpublish;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Serves what ranks ask about other jobs of the head: names, fences over several namespaces, questions to a rank, and news. */
public final class JobServices {
    private static final String ENDED = "one of its jobs has ended";
    private static final String LOST = "it needs a rank that is lost";

    /** {@code partners} are the running jobs that it has met in a fence, as by MPI_Comm_connect. */
    private record Running(LaunchSpec spec, TypedMessenger channel, Set<String> partners) {}

    private record FenceId(String series, Map<String, Ranges> ranks) {}

    private record Arrival(Bytes contribution, Requester requester) {}

    private record Question(String namespace, int rank, Requester requester) {}

    private final Map<String, Running> launches = new HashMap<>();
    private final Map<String, Ranges> lostRanks = new HashMap<>();
    private final PublishedNames names;
    /** For each daemon that takes part, its arrivals at this fence and at later ones of the series. */
    private final Map<FenceId, SortedMap<Integer, Deque<Arrival>>> fences = new HashMap<>();

    private final Map<String, GroupWatch> watches = new HashMap<>();

    /** One for each waiting fence among the ranks of a single launch. */
    private final Map<FenceId, Loop.Timer> clocks = new HashMap<>();

    private final Map<Long, Question> questions = new HashMap<>();
    private long nextQuestion;

    public JobServices(Loop loop) {
        this.names = new PublishedNames(loop);
    }

    /** Serves the launch, and makes it known to the others. */
    public void add(LaunchSpec spec, TypedMessenger channel) {
        String job = spec.namespace().name();
        launches.put(job, new Running(spec, channel, new HashSet<>()));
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
        channel.listen(BroadcastToJobs.class, this::broadcast);
        channel.listen(ForeignAnswer.class, (_, m) -> {
            Question question = questions.remove(m.id());
            if (question != null) {
                question.requester.reply(m.answer().isPresent(), m.answer().orElse(Bytes.EMPTY));
            }
        });
    }

    /** Has the fences among this launch's ranks alone watched. One among several jobs may rightly wait for long. */
    public void watch(String job, GroupWatch watch) {
        watches.put(job, watch);
    }

    /** Call it when ranks have exited. A watched fence that waits for one of them fails. */
    public void review() {
        for (FenceId id : List.copyOf(clocks.keySet())) {
            failIfDeserted(id);
        }
    }

    private void failIfDeserted(FenceId id) {
        if (requireNonNull(watchOf(id)).isDeserted(awaited(id))) {
            fail(id, "it needs a rank that has exited");
        }
    }

    private @Nullable GroupWatch watchOf(FenceId id) {
        return id.ranks.size() == 1 ? watches.get(id.ranks.keySet().iterator().next()) : null;
    }

    /** Returns the ranks of a watched fence whose daemons have not come to it. */
    private Ranges awaited(FenceId id) {
        Map.Entry<String, Ranges> job = id.ranks.entrySet().iterator().next();
        LaunchSpec spec = requireNonNull(launches.get(job.getKey())).spec;
        Map<Integer, Deque<Arrival>> arrivals = requireNonNull(fences.get(id));
        return Ranges.of(Arrays.stream(job.getValue().toArray())
                .filter(rank ->
                        requireNonNull(arrivals.get(spec.daemonOf(rank))).isEmpty())
                .toArray());
    }

    private void stopClock(FenceId id) {
        Loop.Timer clock = clocks.remove(id);
        if (clock != null) {
            clock.cancel();
        }
    }

    private void fail(FenceId id, String why) {
        stopClock(id);
        requireNonNull(fences.remove(id))
                .values()
                .forEach(arrivals -> arrivals.forEach(arrival -> arrival.requester.fail(why)));
    }

    /** The launch's ranks are gone, so whatever waits for them fails. */
    public void remove(String job) {
        Running ended = launches.remove(job);
        if (ended == null) {
            return;
        }
        names.forget(job);
        lostRanks.remove(job);
        watches.remove(job);
        for (String partner : ended.partners) {
            requireNonNull(launches.get(partner)).partners.remove(job);
        }
        failWhatNeeds(job, Ranges.below(ended.spec.namespace().size()), ENDED);
    }

    /** The launch goes on without these ranks, so whatever needs them fails, now or later. */
    public void lost(String job, Ranges ranks) {
        if (launches.containsKey(job)) {
            lostRanks.merge(job, ranks, Ranges::union);
            failWhatNeeds(job, ranks, LOST);
        }
    }

    /** Tells of a launch's loss: the launch, the jobs under the same submitted job, and its partners, if they want to hear. */
    public void notifyLoss(LaunchSpec harmed, LossNotice notice) {
        String submitted = harmed.processes().conditions().job();
        for (Running launch : launches.values()) {
            boolean related = launch.spec.processes().conditions().job().equals(submitted)
                    || launch.partners.contains(notice.namespace());
            if (related && launch.spec.settings().get(Frameworks.NOTIFY)) {
                launch.channel.broadcast(notice);
            }
        }
    }

    private void failWhatNeeds(String job, Ranges ranks, String why) {
        for (Long id : List.copyOf(questions.keySet())) {
            Question question = requireNonNull(questions.get(id));
            if (question.namespace.equals(job) && ranks.contains(question.rank)) {
                questions.remove(id).requester.fail(why);
            }
        }
        for (FenceId id : List.copyOf(fences.keySet())) {
            if (id.ranks.getOrDefault(job, Ranges.NONE).overlaps(ranks)) {
                fail(id, why);
            }
        }
    }

    private boolean anyLost(String job, Ranges ranks) {
        return lostRanks.getOrDefault(job, Ranges.NONE).overlaps(ranks);
    }

    private void broadcast(int sender, BroadcastToJobs request) {
        launches.forEach((job, launch) -> {
            if (request.namespaces().isEmpty() || request.namespaces().contains(job)) {
                launch.channel.broadcast(new PmiBroadcast(sender, request.protocol(), request.message()));
            }
        });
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
        if (anyLost(request.namespace(), Ranges.of(request.rank()))) {
            requester.fail(LOST);
            return;
        }
        questions.put(nextQuestion, new Question(request.namespace(), request.rank(), requester));
        launch.channel.send(
                launch.spec.daemonOf(request.rank()),
                new ForeignQuestion(nextQuestion++, request.protocol(), request.question()));
    }

    private void arrive(FenceJobs request, Requester requester) {
        if (request.ranksByNamespace().entrySet().stream().anyMatch(job -> anyLost(job.getKey(), job.getValue()))) {
            requester.fail(LOST);
            return;
        }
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
            notePartners(id.ranks.keySet());
            stopClock(id);
            if (arrivals.values().stream().allMatch(Deque::isEmpty)) {
                fences.remove(id);
            }
        }
        GroupWatch watch = watchOf(id);
        if (watch != null && fences.containsKey(id) && !clocks.containsKey(id)) {
            clocks.put(id, watch.startClock(() -> awaited(id)));
            failIfDeserted(id);
        }
    }

    private void notePartners(Set<String> jobs) {
        for (String job : jobs) {
            for (String other : jobs) {
                if (!other.equals(job) && launches.containsKey(job) && launches.containsKey(other)) {
                    launches.get(job).partners.add(other);
                }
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
