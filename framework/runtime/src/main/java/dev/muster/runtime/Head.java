package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import dev.muster.iof.Sink;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.RankSignal;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Takes one job through its life cycle. All calls come on the loop. */
public final class Head {
    private static final int TIMED_OUT = 124;
    private static final int CTRL_C = 130;
    private static final int BROKEN_PIPE = 141;
    private static final int NAMESPACE_SECRET_BYTES = 12;
    private static final int JOB_KEY_BYTES = 32;

    private static final Duration PROGRESS_AFTER = Duration.ofSeconds(1);
    private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);

    private final Node node;
    private final Daemon daemon;
    private final Fleet fleet;
    private final JobRequest request;
    private final UserTerminal terminal;
    private final IntConsumer finished;
    private final Summary summary = new Summary();
    private final Events events = new Events();
    private final Consumer<Failure> errmgr;
    private final Impatience impatience;
    private JobState state = JobState.PREPARING;
    private @Nullable RunningJob job;
    private @Nullable JobOutput output;
    private Runnable outputClosed = () -> {};

    /**
     * Chooses the components, or refuses.
     *
     * @param finished gets the exit status
     */
    public Head(
            Node node,
            Selector selector,
            Settings settings,
            Installation installation,
            JobRequest request,
            UserTerminal terminal,
            IntConsumer finished) {
        this.node = node;
        this.request = request;
        this.terminal = terminal;
        this.finished = finished;
        impatience = new Impatience(node.loop(), () -> state, () -> output == null ? 0 : output.progress(), () -> {
            on(JobState.Event.OUTPUT_STUCK);
            outputClosed.run();
        });
        OutputChoice.narrow(settings, request.filePrefix().isPresent(), selector.allowedNames(Frameworks.IOF));
        selector.prepare(
                List.of(Frameworks.RAS, Frameworks.RMAPS, Frameworks.ODLS, Frameworks.ERRMGR),
                List.of(Frameworks.PMI, Frameworks.IOF));
        daemon = new Daemon(node, selector);
        fleet = new Fleet(daemon, settings, installation, terminal, events);
        daemon.serve().pin(settings);
        errmgr =
                selector.retry(() -> selector.one(Frameworks.ERRMGR).component().open(node, events));
    }

    public void start(NameService nameService) {
        if (request.timeout().isPositive()) {
            node.loop().after(request.timeout(), this::timedOut);
        }
        node.loop().after(PROGRESS_AFTER, this::showProgress);
        Mapping mapping = new Mapping(daemon, fleet, this::prepare);
        mapping.start(request.placement(), nameService, _ -> true, plan -> {
            if (plan.bindsRanks()) {
                // Each daemon works this out again, but would find a fault only after others had started ranks.
                mapping.bind(plan);
            }
            launch(plan);
        });
    }

    /**
     * Ends the job for a reason from outside. If that has happened before, the ranks get no more grace.
     *
     * @param why follows "muster: "
     */
    public void interrupt(int status, String why) {
        boolean again = impatience.isRoused();
        impatience.rouse(status == CTRL_C);
        if (!again) {
            note(new Failure(Failure.Kind.OTHER, status, Ranges.NONE, "", why, ""));
        }
        if (state == JobState.ENDING) {
            requireNonNull(job)
                    .end(false, again ? Duration.ZERO : request.conditions().grace());
        }
        on(JobState.Event.ABORTED);
    }

    public void signal(RankSignal signal) {
        if (job != null && state.hasRanks()) {
            job.signal(signal, () -> {});
        }
    }

    /** Stops the ranks, and then calls back. */
    public void stop(Runnable stopped) {
        if (job != null && state.hasRanks()) {
            job.signal(RankSignal.STOP, stopped);
        } else {
            stopped.run();
        }
    }

    public void status(Consumer<JobStatus> asker) {
        String name = state.name().toLowerCase(Locale.ROOT);
        if (job != null && state.hasRanks()) {
            job.survey(survey -> asker.accept(new JobStatus(name, "", survey.ranks())));
        } else {
            asker.accept(new JobStatus(
                    name, state == JobState.PREPARING ? awaitedDaemons() : "its output to be read", List.of()));
        }
    }

    /** Returns whether the failure is news. */
    private boolean note(Failure failure) {
        boolean fresh = summary.add(failure);
        if (fresh && output != null) {
            output.events().failed(failure);
        }
        return fresh;
    }

    private String awaitedDaemons() {
        return "the daemons of " + HostNames.sorted(fleet.awaitedHosts());
    }

    private void prepare(Runnable step) {
        try {
            if (state == JobState.PREPARING) {
                step.run();
            }
        } catch (Refusal e) {
            events.cannotStart(List.of(Failure.of(e, "")));
        }
    }

    private void launch(Plan plan) {
        List<String> hosts = new ArrayList<>();
        int[] daemons = new int[plan.hosts().size()];
        for (Destination host : plan.hosts()) {
            daemons[hosts.size()] = fleet.daemonOf(host.name());
            hosts.add(host.name());
        }
        String id = request.conditions().job();
        String name = "muster-" + id + "-"
                + HexFormat.of().formatHex(node.random(NAMESPACE_SECRET_BYTES).toArray());
        Namespace namespace = new Namespace(name, hosts, plan.map(), plan.programSizes(), plan.universeSize());
        JobSpec.checkInputRank(request, namespace);
        output = new JobOutput(node, daemon.selector(), request, namespace, events);
        JobSpec spec =
                JobSpec.of(request, plan, namespace, node.random(JOB_KEY_BYTES), daemons, output.wantsRankEvents());
        new OutputCollector(daemon.router(), output, spec.outputWindow());
        output.events().follow(daemon.router(), namespace);
        fleet.wire();
        job = new RunningJob(daemon, fleet, spec, terminal, events);
        on(JobState.Event.LAUNCHED);
    }

    private void on(JobState.Event event) {
        JobState next = state.after(event);
        if (next == state) {
            return;
        }
        if (state == JobState.PREPARING) {
            terminal.showProgress("");
        }
        state = next;
        switch (state) {
            case ENDING ->
                requireNonNull(job)
                        .end(
                                event == JobState.Event.RANKS_EXITED,
                                request.conditions().grace());
            case CLOSING -> close();
            case REPORTING -> report();
            case DONE -> finished.accept(summary.exitStatus());
            default -> {}
        }
    }

    private void close() {

        Countdown both = new Countdown(2, () -> on(JobState.Event.CLOSED));
        outputClosed = new Countdown(1, both);
        if (output == null || impatience.isOutputStuck()) {
            outputClosed.run();
        } else {
            output.close(summary::exitStatus, outputClosed);
        }
        fleet.close(both);
    }

    private void report() {
        String text = summary.text();
        boolean outputStuck = impatience.isOutputStuck();
        if (!text.isEmpty() && outputStuck) {
            terminal.sayPastStuckOutput(text);
        } else if (!text.isEmpty()) {
            terminal.say(text);
        }
        if (outputStuck) {
            on(JobState.Event.REPORTED);
        } else {
            terminal.whenWritten(() -> on(JobState.Event.REPORTED));
        }
    }

    private void timedOut() {
        Consumer<String> end = standing -> {
            if (!impatience.isRoused()) {
                interrupt(TIMED_OUT, "the job ran out of time (--timeout)" + standing);
            }
        };
        if (state == JobState.RUNNING) {
            requireNonNull(job)
                    .survey(survey -> end.accept((survey.isWaiting() ? " in a fence\n" : "\n") + survey.describe()));
        } else {
            end.accept(state == JobState.PREPARING ? " while waiting for " + awaitedDaemons() : "");
        }
    }

    private void showProgress() {
        if (state == JobState.PREPARING) {
            List<String> awaited = fleet.awaitedHosts();
            int total = fleet.size() - 1;
            String names = HostNames.sorted(awaited);
            terminal.showProgress("daemons up: " + (total - awaited.size()) + " of " + total + "; waiting for "
                    + (names.length() > 36 ? names.substring(0, 33) + "..." : names));
            node.loop().after(PROGRESS_EVERY, this::showProgress);
        }
    }

    private final class Events implements Fleet.Listener, RunningJob.Listener, Sink.Listener, JobControl {
        @Override
        public void cannotStart(List<Failure> failures) {
            if (state == JobState.PREPARING) {
                failures.forEach(summary::add);
                abort();
            }
        }

        @Override
        public void lost(Failure failure) {
            if (job == null) {
                cannotStart(List.of(failure));
            } else {
                failed(failure);
                job.review();
            }
        }

        @Override
        public void failed(Failure failure) {
            if (note(failure) && state == JobState.RUNNING) {
                errmgr.accept(failure);
            }
        }

        @Override
        public void happened(JobState.Event event) {
            on(event);
        }

        @Override
        public void readerLeft() {
            summary.add(new Failure(Failure.Kind.OTHER, BROKEN_PIPE, Ranges.NONE, "", "", ""));
            abort();
        }

        @Override
        public void failed(Refusal reason) {
            note(Failure.of(reason, ""));
            abort();
        }

        @Override
        public void abort() {
            on(JobState.Event.ABORTED);
        }
    }
}
