package dev.muster.sim.jobs;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.odls.Exit;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.PmiHost;
import dev.muster.runtime.snapshots.RankWatch;
import dev.muster.sim.checkers.OutputChecker;
import dev.muster.sim.checkers.RankChecker;
import dev.muster.sim.checkers.RankRun;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.SimPipe;
import dev.muster.sim.scenario.JobScript;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One rank's process, which follows its job's script. */
final class SimRank {
    /** That of rank 0. The others follow. */
    static final int FIRST_PID = 1000;

    private static final Exit KILLED = new Exit(137, "was killed by SIGKILL", "0 MB");
    private static final Exit TERMINATED = new Exit(143, "was killed by SIGTERM", "0 MB");
    private static final Exit SUCCEEDED = new Exit(0, "exited with status 0", "0 MB");
    private static final Exit FAILED = new Exit(1, "exited with status 1", "0 MB");

    final RankRun run;
    boolean hangs;

    private final SimRanks launch;
    private final SimJob job;
    private final JobScript script;
    private final SimNode node;
    private final SimPipe output;
    private final @Nullable SimPipe input;
    private final Optional<Path> saveFolder;
    private final Optional<Path> restoreFolder;
    private OutputChecker.@Nullable Stream written;
    private int step;

    /** How many of its steps as a whole, its input and its spawn it still has to finish. */
    private int tasks = 1;

    SimRank(SimRanks launch, RankSpec spec) {
        this.launch = launch;
        job = launch.group.job();
        script = launch.group.script();
        node = launch.node;
        Environment variables = spec.environment();
        run = new RankRun(
                spec.rank(), Integer.parseInt(variables.text("MUSTER_EPOCH").orElseThrow()), node);
        output = SimPipe.toDaemon(node);
        input = spec.input() == RankSpec.Input.FORWARDED ? SimPipe.toRank(node) : null;
        saveFolder = variables.text("MUSTER_SAVE_DIR").map(Path::of);
        restoreFolder = variables.text("MUSTER_RESTORE_DIR").map(Path::of);
        step = Integer.parseInt(variables.text("MUSTER_SNAPSHOT").orElse("0"));
    }

    void start() {
        RankChecker ranks = launch.group.checker();
        PmiHost host = launch.session.host;
        run.begin();
        job.jobs.queue.started(ranks, run);
        if (script.saves()) {
            String content = restoreFolder.map(job.jobs.files::get).orElse("nothing");
            job.checker.snapshots.restored(run, host.namespace().name(), launch.session.hasAllRanks(), step, content);
        }
        if (script.input().isReadBy(run.rank)) {
            ranks.newest(run.rank).ifPresent(job.checker.input::restarted);
            tasks++;
            node.post(this::awaitInput);
        }
        ranks.started(run);
        job.jobs.ranks.add(this);
        if (script.outputBytes() > 0) {
            written = job.checker.output.open(ranks, run, output, launch);
        }
        launch.listener.started(
                run.rank, FIRST_PID + run.rank, new RankStreams(input, output, null, SimPipe.toDaemon(node)));
        host.initialized(run.rank);
        if (run.rank == 0 && script.workers() > 0) {
            spawn(host);
        }
        compute();
    }

    private void spawn(PmiHost host) {
        tasks++;
        RankChecker workers = new RankChecker(script.workers());
        job.checker.spawned(workers);
        List<Bytes> command = RankGroup.register(job, script.ofWorkers(), workers);
        host.others()
                .spawn(
                        run.rank,
                        List.of(new OtherJobs.Program(
                                command, new Environment(), script.workers(), Optional.empty(), Optional.empty())),
                        Bytes.EMPTY,
                        _ -> finishTask(),
                        _ -> exit(RankRun.State.EXITED_BADLY));
    }

    private void awaitInput() {
        if (input == null) {
            read(null, 0);
            return;
        }
        SimPipe pipe = input;
        pipe.onReadable(() -> {
            pipe.onReadable(null);
            read(pipe.read(), pipe.unread());
        });
    }

    private void read(@Nullable Bytes data, long unread) {
        if (run.isRunning()) {
            job.checker.input.read(run, data, unread);
            if (data == null) {
                finishTask();
            } else {
                node.within(job.jobs.slowestIoNs, this::awaitInput);
            }
        }
    }

    private void compute() {
        job.jobs.pace.accept(node, () -> {
            if (!run.isRunning() || hangs) {
                return;
            }
            if (step == script.steps().size()) {
                finishTask();
            } else if (script.steps().get(step).fence().contains(run.rank)) {
                launch.session.enter(run.rank, step, this::finishStep);
            } else {
                finishStep(true);
            }
        });
    }

    private void finishStep(boolean fenceHeld) {
        if (!run.isRunning()) {
            return;
        }
        run.sawFenceFail |= !fenceHeld;
        if (!fenceHeld && script.exitsWhenFenceFails()) {
            exit(RankRun.State.EXITED_BADLY);
            return;
        }
        step++;
        if (script.saves()) {
            job.jobs.files.put(
                    saveFolder.orElseThrow().resolve(Integer.toString(step)), job.checker.snapshots.saved(run, step));
            ((SimRankWatch) node.facility(RankWatch.class)).renamed(saveFolder.orElseThrow(), Integer.toString(step));
        }
        if (written == null) {
            compute();
        } else {
            written.write(script.outputBytesOf(run.rank));
            output.whenWritten(this::compute);
        }
    }

    private void finishTask() {
        if (--tasks == 0 && run.isRunning()) {
            launch.session.host.finalized(run.rank);
            exit(RankRun.State.EXITED_WELL);
        }
    }

    void exit(RankRun.State how) {
        if (run.isRunning()) {
            // The hang is the fault that explains its end.
            run.end(hangs ? RankRun.State.STRUCK : how);
            if (script.saves()) {
                job.checker.snapshots.ended(run);
            }
            output.closeOutput();
            launch.listener.exited(
                    run.rank,
                    switch (how) {
                        case STRUCK -> KILLED;
                        case ENDED -> TERMINATED;
                        case EXITED_WELL -> SUCCEEDED;
                        default -> FAILED;
                    });
        }
    }
}
