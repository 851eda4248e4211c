package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import dev.muster.iof.Sink;
import dev.muster.odls.RankSignal;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.preload.PreloadSender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The head's side of one launch: it hears the daemons, and tells them what to do. */
final class Launch implements FanOut.Roster {
    interface Listener extends Sink.Listener {
        void failed(Failure failure);

        /** Ranks have exited or are gone, or the last output has come. */
        void progressed();

        /** All ranks have been started. Only a job that is spawned or timed hears this and the next. */
        void started(Namespace namespace);

        void connected();

        void errand(JobSpec asker, Errand errand, WireReader arguments, Errand.Reply reply);
    }

    /** How long a daemon may take, beyond the grace, to say that its ranks are gone. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(8);

    private static final Duration TIME_TO_OBEY = Duration.ofSeconds(2);
    private static final String UNANSWERED = "it did not answer when told to end its ranks";

    private final Loop loop;
    private final Router router;
    private final Channel channel;
    private final Fleet fleet;
    private final JobSpec spec;
    private final Listener listener;
    /** How long the children of ranks that ended well get to finish, such as a "tee" that is still writing. */
    private final Duration linger;

    private final InputForwarder input;
    private final RollCall ranksGone;
    private final RollCall outputEnded;
    private final FanOut fanOut;
    private final Surveyor surveyor;
    private final Set<String> warnings = new HashSet<>();
    private final BitSet running = new BitSet();
    private final BitSet failed = new BitSet();
    /** The ranks whose output has all come. Only a launch that outlives a daemon is told. */
    private final BitSet heardOut = new BitSet();

    private final List<Loop.Timer> deadlines = new ArrayList<>();
    private @Nullable PreloadSender preload;
    private String lastWait = "";
    private boolean waitLookedInto;
    private boolean ending;
    private int ranksStarted;
    private int ranksConnected;
    private int fewestArrivals = Integer.MAX_VALUE;

    Launch(
            Node node,
            Router router,
            Channel channel,
            Fleet fleet,
            JobSpec spec,
            UserTerminal terminal,
            Listener listener) {
        this.loop = node.loop();
        this.router = router;
        this.channel = channel;
        this.fleet = fleet;
        this.spec = spec;
        this.listener = listener;
        linger = node.get(Frameworks.LINGER);
        for (int rank : spec.scope().ranks().toArray()) {
            running.set(rank);
        }
        input = new InputForwarder(channel, terminal, spec, listener::failed);
        ranksGone = new RollCall(this);
        outputEnded = new RollCall(this);
        fanOut = new FanOut(loop, channel, this);
        surveyor = new Surveyor(fanOut, spec);
        channel.listen(Tags.FAILURE, (daemon, message) -> failed(Failure.read(message)));
        channel.listen(
                Tags.RANK_EXITED,
                (daemon, message) -> ranksExited(Ranges.read(message), message.integer(), message.integer()));
        channel.listen(Tags.RANKS_GONE, (daemon, message) -> heard(ranksGone, daemon));
        channel.listen(Tags.OUTPUT_ENDED, (daemon, message) -> heard(outputEnded, daemon));
        channel.listen(Tags.OUTPUT_OF_RANK_ENDED, (daemon, message) -> heardOut.set(message.integer()));
        channel.listen(Tags.WARNING, (daemon, message) -> {
            String warning = message.text();
            if (warnings.add(warning)) {
                terminal.say(fleet.census.hostOf(daemon) + ": " + warning);
            }
        });
        channel.listen(Tags.RANKS_STARTED, (daemon, message) -> {
            ranksStarted += message.integer();
            if (ranksStarted == spec.namespace().size()) {
                listener.started(spec.namespace());
            }
        });
        channel.listen(Tags.RANKS_CONNECTED, (daemon, message) -> {
            ranksConnected += message.integer();
            if (ranksConnected == spec.namespace().size()) {
                listener.connected();
            }
        });
        channel.listen(Tags.ERRAND, (daemon, message) -> {
            Errand errand = message.choice(Errand.class);
            Errand.Reply reply = new Errand.Reply(channel, daemon, message.number());
            listener.errand(spec, errand, message, reply);
        });
        Duration longWait = node.get(Frameworks.FENCE_WARNING);
        channel.listen(Tags.LONG_WAIT, (daemon, message) -> lookIntoWait(longWait, terminal));
        router.multicast(daemons(), Tags.LAUNCH, Lane.CONTROL, spec.encode());
    }

    void preload(PreloadSender sender) {
        preload = sender;
    }

    JobSpec spec() {
        return spec;
    }

    Channel channel() {
        return channel;
    }

    void survey(Consumer<Survey> asker) {
        surveyor.survey(asker);
    }

    /** Calls back once the daemons have it, for a head that is about to stop as well. */
    void signal(RankSignal signal, Runnable delivered) {
        fanOut.send(Tags.SIGNAL, new WireWriter().choice(signal).toBytes(), TIME_TO_OBEY, _ -> delivered.run());
    }

    /** Ends what is left of the ranks. Calling again can only make that sooner. */
    void end(Duration grace, boolean forRestart) {
        end(Duration.ZERO, grace, forRestart);
    }

    private void end(Duration patience, Duration grace, boolean forRestart) {
        ending = true;
        input.stop();
        if (preload != null) {
            preload.stop();
        }
        fanOut.send(
                Tags.END,
                new WireWriter()
                        .number(patience.toMillis())
                        .number(grace.toMillis())
                        .toBytes(),
                TIME_TO_OBEY,
                _ -> {});
        deadlines.add(loop.after(patience.plus(grace).plus(TIME_TO_ANSWER), () -> {
            for (int daemon : ranksGone.missing()) {
                if (forRestart) {
                    fleet.dismiss(daemon, UNANSWERED);
                } else {
                    fleet.giveUpOn(daemon, UNANSWERED);
                }
            }
        }));
    }

    /** Stops waiting for the daemon, and returns the ranks that ran there, or whose last output was still there. */
    Ranges lost(int daemon) {
        fanOut.review();
        int node = spec.nodeOf(daemon);
        if (node < 0) {
            return Ranges.NONE;
        }
        input.lost(daemon);
        if (preload != null) {
            preload.lost(daemon);
        }
        int[] ranks = Arrays.stream(spec.namespace().map().ranksOn(node))
                .filter(rank -> running.get(rank) || (!outputEnded.hasHeard(daemon) && owesOutput(rank)))
                .toArray();
        Ranges victims = Ranges.of(ranks);
        for (int rank : ranks) {
            failed.set(rank);
        }
        if (spec.scope().survivable()) {
            // Their part in a fence may have gone down with the daemon.
            Ranges exited = Ranges.of(spec.namespace().map().ranksOn(node)).without(victims);
            if (!exited.isEmpty()) {
                tellLost(exited, fleet.census.hostOf(daemon) + ": the daemon was lost");
            }
            stopped(victims);
        }
        return victims;
    }

    private boolean owesOutput(int rank) {
        return spec.scope().resilient()
                && spec.scope().ranks().contains(rank)
                && !failed.get(rank)
                && !heardOut.get(rank);
    }

    /** The job goes on, and fences must not wait for these ranks. */
    void tellLost(Ranges ranks, String why) {
        WireWriter message = new WireWriter();
        ranks.write(message);
        channel.broadcast(Tags.RANKS_LOST, Lane.CONTROL, message.text(why).toBytes());
    }

    Ranges running() {
        return Ranges.of(running.stream().toArray());
    }

    boolean anyRankRuns() {
        return !running.isEmpty();
    }

    boolean areRanksGone() {
        return ending && ranksGone.isComplete();
    }

    boolean isOver() {
        return areRanksGone() && outputEnded.isComplete();
    }

    /** Has the daemons free what they keep of it, unless they are about to end anyway. */
    void forget(SavedState saved) {
        deadlines.forEach(Loop.Timer::cancel);
        if (spec.scope().isForgotten()) {
            int id = spec.scope().id();
            saved.afterSaves(
                    id,
                    () -> router.multicast(
                            daemons(),
                            Tags.FORGET,
                            Lane.CONTROL,
                            new WireWriter().number(id).toBytes()));
        }
    }

    @Override
    public Ranges daemons() {
        return spec.scope().daemons();
    }

    @Override
    public boolean isGone(int daemon) {
        return fleet.census.isGone(daemon);
    }

    @Override
    public boolean isOrphan(int daemon) {
        return fleet.census.isOrphan(daemon);
    }

    /** Every daemon in the fence says so, which leads to one survey. */
    private void lookIntoWait(Duration waited, UserTerminal terminal) {
        if (waitLookedInto || ending) {
            return;
        }
        waitLookedInto = true;
        loop.after(Durations.part(waited, 2), () -> waitLookedInto = false);
        survey(survey -> {
            String wait = survey.describe();
            if (survey.isWaiting() && !ending && !wait.equals(lastWait)) {
                lastWait = wait;
                terminal.say(
                        "a fence is taking long, and the job goes on (--mca pmi_base_fence_warning SECONDS)\n" + wait);
            }
        });
    }

    /** A rank fails once: its exit after MPI_Abort is no news, nor is a second daemon's complaint about it. */
    private void failed(Failure failure) {
        Ranges ranks = failure.ranks();
        if (ranks.isEmpty() || !failed.get(ranks.get(0))) {
            for (int rank : ranks.toArray()) {
                failed.set(rank);
            }
            if (spec.scope().survivable() && failure.kind() != Failure.Kind.RANK_ABORTED) {
                stopped(ranks);
            }
            listener.failed(failure);
        }
    }

    private void heard(RollCall call, int daemon) {
        call.heard(daemon);
        listener.progressed();
    }

    private void ranksExited(Ranges ranks, int earliest, int arrivals) {
        stopped(ranks);
        if (arrivals < fewestArrivals) {
            fewestArrivals = arrivals;
            channel.broadcast(
                    Tags.RANK_DEPARTED,
                    Lane.CONTROL,
                    new WireWriter().number(earliest).number(arrivals).toBytes());
        }
        listener.progressed();
    }

    private void stopped(Ranges ranks) {
        for (int rank : ranks.toArray()) {
            running.clear(rank);
        }
        if (running.isEmpty() && !ending) {
            end(linger, spec.conditions().grace(), false);
        }
    }
}
