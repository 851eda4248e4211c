package dev.muster.runtime.launch;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.errmgr.Failure;
import dev.muster.iof.Sink;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.counters.CounterPoll;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.protocol.DaemonMessages.ForgetLaunch;
import dev.muster.runtime.protocol.FanOut;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import dev.muster.runtime.protocol.JobServiceMessages.SpawnJob;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchMessages.AreRanksGone;
import dev.muster.runtime.protocol.LaunchMessages.EndRanks;
import dev.muster.runtime.protocol.LaunchMessages.LaunchNotArrived;
import dev.muster.runtime.protocol.LaunchMessages.LongFenceWait;
import dev.muster.runtime.protocol.LaunchMessages.NodeOutputEnded;
import dev.muster.runtime.protocol.LaunchMessages.RankFailure;
import dev.muster.runtime.protocol.LaunchMessages.RankOutputEnded;
import dev.muster.runtime.protocol.LaunchMessages.RankReport;
import dev.muster.runtime.protocol.LaunchMessages.RanksConnected;
import dev.muster.runtime.protocol.LaunchMessages.RanksExited;
import dev.muster.runtime.protocol.LaunchMessages.RanksGone;
import dev.muster.runtime.protocol.LaunchMessages.RanksLost;
import dev.muster.runtime.protocol.LaunchMessages.RanksStarted;
import dev.muster.runtime.protocol.LaunchMessages.SignalGroups;
import dev.muster.runtime.protocol.LaunchMessages.SignalRanks;
import dev.muster.runtime.protocol.LaunchMessages.Warning;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.PreloadPlan;
import dev.muster.runtime.protocol.ReplyTracker;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.runtime.stacks.SampledLaunch;
import dev.muster.runtime.stacks.StackCollector;
import dev.muster.runtime.stacks.StackRequest;
import dev.muster.runtime.summary.HostNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The head's side of one launch: it follows what the daemons report of its ranks, and tells them when to end. */
public final class LaunchMonitor {
    /** The job that the launch belongs to. */
    public interface Listener extends Sink.Listener {
        void failed(Failure failure);

        /** Ranks have exited or are gone, or the last output has come. */
        void progressed();

        /** All ranks have been started. Only a job that is spawned or timed hears this and the next. */
        void started(Namespace namespace);

        void connected();

        void spawn(LaunchSpec parent, SpawnJob request, Requester requester);

        void say(String message);

        /** Returns true only the first time that any launch of the job asks for that topic of a warning. */
        boolean isNewTopic(String topic);
    }

    /** How long a daemon may take, beyond the grace, to say that its ranks are gone, before it is asked. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(6);

    private static final Duration TIME_TO_OBEY = Duration.ofSeconds(2);

    /** How often a daemon that has not got the launch yet is asked. The relay that holds it up is found lost before that. */
    private static final int MAX_ROUNDS = 6;

    private static final String UNANSWERED = "it did not answer when told to end its ranks";

    private final Node node;
    private final LaunchChannel channel;
    private final Fleet fleet;
    private final LaunchSpec spec;
    private final Listener listener;
    private final InputForwarder input;
    private final ReplyTracker ranksGone;
    private final ReplyTracker outputEnded;
    private final FanOut fanOut;
    private final Surveyor surveyor;
    private final Set<String> warnings = new HashSet<>();
    private final Set<Integer> awaitingLaunch = new HashSet<>();
    private final BitSet running = new BitSet();
    private final BitSet failed = new BitSet();
    private final BitSet draining = new BitSet();
    private final BitSet outputComplete = new BitSet();
    private final List<Loop.Timer> deadlines = new ArrayList<>();

    private @Nullable RankReports reports;
    private @Nullable CounterPoll counterPoll;
    private @Nullable StackCollector stacks;
    private boolean ending;
    private int ranksStarted;
    private int ranksConnected;
    private int fewestArrivals = Integer.MAX_VALUE;

    /** Sends the launch message. */
    public LaunchMonitor(
            Node node,
            LaunchChannel channel,
            Fleet fleet,
            LaunchSpec spec,
            InputForwarder input,
            JobOutput output,
            Listener listener) {
        this.node = node;
        this.channel = channel;
        this.fleet = fleet;
        this.spec = spec;
        this.input = input;
        this.listener = listener;
        for (int rank : spec.ranks().toArray()) {
            running.set(rank);
        }
        ranksGone = new ReplyTracker(spec.daemons(), fleet.table()::isLost);
        outputEnded = new ReplyTracker(spec.daemons(), fleet.table()::isLost);
        fanOut = new FanOut(channel, fleet.table()::isLost);
        surveyor = new Surveyor(node, fanOut, spec);
        new OutputCollector(channel.typed(), output, spec.streams().outputWindow());
        output.events().follow(channel.typed(), spec.namespace());
        listen(channel.typed());
        fleet.noteRestartable(spec.id(), spec.survivesFailures() ? spec.daemons() : Ranges.NONE);
        tellAll(spec);
    }

    private void listen(TypedMessenger daemons) {
        daemons.listen(RankFailure.class, (_, message) -> failed(message.failure()));
        daemons.listen(RanksExited.class, (_, message) -> exited(message));
        daemons.listen(RanksGone.class, (daemon, _) -> heard(ranksGone, daemon));
        daemons.listen(LaunchNotArrived.class, (daemon, _) -> awaitingLaunch.add(daemon));
        daemons.listen(NodeOutputEnded.class, (daemon, _) -> heard(outputEnded, daemon));
        daemons.listen(RankOutputEnded.class, (_, message) -> {
            for (int rank : message.ranks().toArray()) {
                outputComplete.set(rank);
            }
            listener.progressed();
        });
        daemons.listen(Warning.class, (daemon, warning) -> {
            if (warning.topic().isEmpty() ? warnings.add(warning.text()) : listener.isNewTopic(warning.topic())) {
                listener.say(fleet.table().hostOf(daemon) + ": " + warning.text());
            }
        });
        daemons.listen(RankReport.class, (_, report) -> {
            if (reports == null) {
                reports = new RankReports(node.loop(), spec.namespace()::hostOf, listener::say);
            }
            reports.add(report.rank(), report.topic(), report.text());
        });
        daemons.listen(RanksStarted.class, (_, message) -> {
            ranksStarted += message.count();
            if (ranksStarted == spec.namespace().size()) {
                listener.started(spec.namespace());
            }
        });
        daemons.listen(RanksConnected.class, (_, message) -> {
            ranksConnected += message.count();
            if (ranksConnected == spec.namespace().size()) {
                listener.connected();
            }
        });
        daemons.listen(
                SpawnJob.class,
                (daemon, request) -> listener.spawn(spec, request, new Requester(daemons, daemon, request.id())));
        daemons.listen(LongFenceWait.class, (_, _) -> surveyor.explainLongWait(() -> !ending, listener::say));
    }

    /** For the messages that begin and end the launch, and so have no channel. */
    private void tellAll(Record message) {
        channel.router()
                .multicast(
                        spec.daemons(),
                        TypedMessenger.tag(message.getClass()),
                        Lane.CONTROL,
                        RecordCodec.encode(message));
    }

    public CounterPoll counterPoll(int jobNumber) {
        if (counterPoll == null) {
            counterPoll = new CounterPoll(jobNumber, spec, fanOut, fleet.table()::isLost);
        }
        return counterPoll;
    }

    public LaunchSpec spec() {
        return spec;
    }

    public void survey(Consumer<Survey> asker) {
        surveyor.survey(asker);
    }

    /** Sends a command, and gives the result of each daemon that has answered. Send one of each type at a time. */
    public void ask(Record command, Duration timeout, Consumer<Map<Integer, Bytes>> results) {
        fanOut.send(command, timeout, results);
    }

    /** Takes the ranks' stacks, and returns what ends that early. */
    public Runnable sample(StackRequest request, Consumer<SampledLaunch> asker) {
        if (stacks == null) {
            stacks = new StackCollector(channel, spec, fleet.table()::isLost);
        }
        return stacks.collect(request, asker);
    }

    /** Sends {@link SignalRanks} or {@link SignalGroups}. It calls back once the daemons have it, for a head that is about to stop as well. */
    public void signal(Record command, Runnable delivered) {
        fanOut.send(command, TIME_TO_OBEY, _ -> delivered.run());
    }

    /** Ends what is left of the ranks. Calling again can only make that sooner. */
    public void end(Duration grace, boolean forRestart) {
        end(new EndRanks(Duration.ZERO, grace), forRestart);
    }

    private void end(EndRanks order, boolean forRestart) {
        ending = true;
        if (!forRestart) {
            fleet.noteRestartable(spec.id(), Ranges.NONE);
        }
        input.stop();

        fanOut.send(order, TIME_TO_OBEY, _ -> {});
        askAfter(order.patience().plus(order.grace()).plus(TIME_TO_ANSWER), MAX_ROUNDS);
    }

    /** The word of a healthy daemon may be stuck behind a silent relay, so each is asked directly. */
    private void askAfter(Duration delay, int roundsLeft) {
        deadlines.add(node.loop().after(delay, () -> {
            if (!ranksGone.isComplete()) {
                fanOut.send(new AreRanksGone(), TIME_TO_OBEY, answers -> stopWaiting(answers, roundsLeft - 1));
            }
        }));
    }

    private void stopWaiting(Map<Integer, Bytes> goneByDaemon, int roundsLeft) {
        boolean again = false;
        List<String> frozen = new ArrayList<>();
        for (int daemon : ranksGone.missing()) {
            if (!goneByDaemon.getOrDefault(daemon, Bytes.EMPTY).isEmpty()) {
                heard(ranksGone, daemon);
            } else if (awaitingLaunch.remove(daemon) && roundsLeft > 0) {
                again = true;
            } else {
                fleet.giveUpOn(daemon, UNANSWERED);
                if (fleet.waitsWithoutLimitFor(daemon)) {
                    frozen.add(fleet.table().hostOf(daemon));
                }
            }
        }
        if (!frozen.isEmpty()) {
            warnOfEndlessWait(frozen);
        }
        if (again) {
            askAfter(TIME_TO_ANSWER, roundsLeft);
        }
    }

    private void warnOfEndlessWait(List<String> hosts) {
        String text =
                HostNames.sorted(hosts) + ": waiting for the daemon, which does not answer and may still run ranks\n"
                        + "No sensor limits this wait. End that daemon and its ranks, or end the job. To have such a daemon count"
                        + " as lost, keep the sensor heartbeat, with a sensor_heartbeat_timeout above 0.";
        if (warnings.add(text)) {
            listener.say(text);
        }
    }

    /** Stops waiting for the daemon, and returns the ranks that ran there, or whose last output was still there. */
    public Ranges lost(int daemon) {
        fanOut.review();
        List<Integer> ranks = spec.ranksOf(daemon);
        if (ranks.isEmpty()) {
            return Ranges.NONE;
        }
        input.leaveOut(daemon);
        if (spec.preload().isPresent()) {
            channel.typed().sendToHead(new PreloadPlan.PreloadStopped(daemon));
        }
        Ranges victims = Ranges.of(ranks.stream()
                .filter(rank -> running.get(rank)
                        || !(failed.get(rank) || outputComplete.get(rank) || outputEnded.hasHeard(daemon)))
                .toList());
        for (int rank : victims.toArray()) {
            failed.set(rank);
        }
        Ranges exited = Ranges.of(ranks).without(victims);
        if (!exited.isEmpty() && (victims.isEmpty() || spec.survivesFailures())) {
            // Their part in a fence may have gone down with the daemon.
            tellLost(exited, fleet.table().hostOf(daemon) + ": the daemon was lost");
        }
        stopped(victims);
        return victims;
    }

    /** The job goes on, and fences must not wait for these ranks. */
    public void tellLost(Ranges ranks, String why) {
        channel.typed().broadcast(new RanksLost(ranks, why));
    }

    public Ranges running() {
        return Ranges.of(running.stream().toArray());
    }

    /** Whether the last output of a rank that has failed is still on its way. */
    public boolean awaitsOutputOf(int rank) {
        return draining.get(rank) && !outputComplete.get(rank) && !fleet.table().isLost(spec.daemonOf(rank));
    }

    /** Whether the rank has ended well, and the launch goes on. */
    public boolean hasExited(int rank) {
        return !ending
                && !running.get(rank)
                && !failed.get(rank)
                && spec.ranks().contains(rank);
    }

    public boolean anyRankRuns() {
        return !running.isEmpty();
    }

    public boolean areRanksGone() {
        return ending && ranksGone.isComplete();
    }

    public boolean isOver() {
        return areRanksGone() && outputEnded.isComplete();
    }

    /** Has the daemons free what they keep of the launch, once its saves are stored. */
    public void forget(JobSnapshots snapshots) {
        flushReports();
        if (stacks != null) {
            node.loop().post(stacks::close);
        }
        deadlines.forEach(Loop.Timer::cancel);
        fleet.noteRestartable(spec.id(), Ranges.NONE);
        snapshots.afterSaves(spec.id(), () -> tellAll(new ForgetLaunch(spec.id())));
    }

    /** A rank fails once: its exit after MPI_Abort is no news, nor is a second daemon's complaint about it. */
    private void failed(Failure failure) {
        Ranges ranks = failure.ranks();
        if (ranks.isEmpty() || !failed.get(ranks.get(0))) {
            for (int rank : ranks.toArray()) {
                failed.set(rank);
                draining.set(rank, failure.kind() == Failure.Kind.RANK_FAILED);
            }
            if (spec.survivesFailures() && failure.kind() != Failure.Kind.RANK_ABORTED) {
                stopped(ranks);
            }
            listener.failed(failure);
        }
    }

    private void heard(ReplyTracker replies, int daemon) {
        replies.heard(daemon);
        if (ranksGone.isComplete()) {
            flushReports();
        }
        listener.progressed();
    }

    private void flushReports() {
        if (reports != null) {
            reports.flush();
        }
    }

    private void exited(RanksExited message) {
        stopped(message.ranks());
        if (message.earliest().arrivals() < fewestArrivals) {
            fewestArrivals = message.earliest().arrivals();
            channel.typed().broadcast(message.earliest());
        }
        listener.progressed();
    }

    private void stopped(Ranges ranks) {
        for (int rank : ranks.toArray()) {
            running.clear(rank);
        }
        if (running.isEmpty() && !ending) {
            // Their children get a moment to finish, such as a "tee" that is still writing.
            end(
                    new EndRanks(
                            node.get(Frameworks.LINGER),
                            spec.processes().conditions().grace()),
                    false);
        }
    }
}
