package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import dev.muster.odls.RankSignal;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** The head's side of a job that has been launched: it hears the daemons, and tells them what to do. */
final class RunningJob {
    interface Listener {
        void failed(Failure failure);

        void happened(JobState.Event event);
    }

    /** How long the children of ranks that ended well get to finish, such as a "tee" that is still writing. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** How long a daemon may take, beyond the grace, to say that its ranks are gone. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(8);

    private static final Duration TIME_TO_OBEY = Duration.ofSeconds(2);

    private final Loop loop;
    private final Router router;
    private final Fleet fleet;
    private final JobSpec spec;
    private final Listener listener;
    private final InputForwarder input;
    private final RollCall ranksGone;
    private final RollCall outputEnded;
    private final Set<String> warnings = new HashSet<>();
    private final Surveyor surveyor;
    private String lastWait = "";
    private boolean waitLookedInto;
    private boolean ending;
    private final FanOut fanOut;
    private int exitedRanks;
    private int fewestArrivals = Integer.MAX_VALUE;

    RunningJob(Daemon head, Fleet fleet, JobSpec spec, UserTerminal terminal, Listener listener) {
        this.loop = head.node().loop();
        this.router = head.router();
        this.fleet = fleet;
        this.spec = spec;
        this.listener = listener;
        input = new InputForwarder(router, terminal, spec);
        ranksGone = new RollCall(fleet);
        outputEnded = new RollCall(fleet);
        fanOut = new FanOut(loop, router, fleet);
        router.listen(Tags.FAILURE, (daemon, message) -> listener.failed(Failure.read(message)));
        router.listen(
                Tags.RANK_EXITED,
                (daemon, message) -> ranksExited(message.integer(), message.integer(), message.integer()));
        router.listen(Tags.RANKS_GONE, (daemon, message) -> heard(ranksGone, daemon));
        router.listen(Tags.OUTPUT_ENDED, (daemon, message) -> heard(outputEnded, daemon));

        router.listen(Tags.WARNING, (daemon, message) -> {
            String warning = message.text();
            if (warnings.add(warning)) {
                terminal.say(fleet.hostOf(daemon) + ": " + warning);
            }
        });
        surveyor = new Surveyor(fanOut, spec);
        Duration longWait = head.node().get(Frameworks.FENCE_WARNING);
        router.listen(Tags.LONG_WAIT, (daemon, message) -> lookIntoWait(longWait, terminal));
        router.broadcast(Tags.LAUNCH, Lane.CONTROL, spec.encode());
    }

    void survey(Consumer<Survey> asker) {
        surveyor.survey(asker);
    }

    /** Calls back once the daemons have it, for a head that is about to stop as well. */
    void signal(RankSignal signal, Runnable delivered) {
        fanOut.send(Tags.SIGNAL, new WireWriter().choice(signal).toBytes(), TIME_TO_OBEY, _ -> delivered.run());
    }

    /** Ends what is left of the ranks. Calling again can only make that sooner. */
    void end(boolean patiently, Duration grace) {
        ending = true;
        input.stop();
        Duration patience = patiently ? PATIENCE : Duration.ZERO;
        fanOut.send(
                Tags.END,
                new WireWriter()
                        .number(patience.toMillis())
                        .number(grace.toMillis())
                        .toBytes(),
                TIME_TO_OBEY,
                _ -> {});
        loop.after(patience.plus(grace).plus(TIME_TO_ANSWER), () -> {
            for (int daemon : ranksGone.missing()) {
                fleet.giveUpOn(daemon, "it did not answer when told to end its ranks");
            }
        });
    }

    /** Looks again at who is still awaited, as when a daemon has been lost. */
    void review() {
        fanOut.review();
        if (ranksGone.isComplete()) {
            listener.happened(JobState.Event.RANKS_GONE);
            if (outputEnded.isComplete()) {
                listener.happened(JobState.Event.OUTPUT_ARRIVED);
            }
        }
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

    private void heard(RollCall call, int daemon) {
        call.heard(daemon);
        review();
    }

    private void ranksExited(int count, int rank, int arrivals) {
        exitedRanks += count;
        if (exitedRanks == spec.namespace().size()) {
            listener.happened(JobState.Event.RANKS_EXITED);
        }
        if (arrivals < fewestArrivals) {
            fewestArrivals = arrivals;
            router.broadcast(
                    Tags.RANK_DEPARTED,
                    Lane.CONTROL,
                    new WireWriter().number(rank).number(arrivals).toBytes());
        }
    }
}
