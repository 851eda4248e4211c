package dev.muster.sim;

import static dev.muster.sim.checkers.RankRun.State.ENDED;
import static dev.muster.sim.checkers.RankRun.State.EXITED_WELL;
import static dev.muster.sim.checkers.RankRun.State.RUNNING;
import static dev.muster.sim.checkers.RankRun.State.STRUCK;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.hook.JobOutcome;
import dev.muster.sim.checkers.EndChecker;
import dev.muster.sim.checkers.HookChecker;
import dev.muster.sim.checkers.QueueChecker;
import dev.muster.sim.checkers.RankRun;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.SimOob;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Where a checker lets a fault excuse a job, it still objects to the same history without that excuse. */
class CheckerExcusesTest {
    private static final String RESTARTABLE = "although it could have been restarted";
    private static final String LEFT_RUNNING = "the daemon is left running on n";
    private static final int INPUT_LIMIT = 5000;

    private final ScriptedRun run = new ScriptedRun();

    /** A job that is played by hand. Rank 0 is on n1, and so on. A rank without a state was never started. */
    private final class History {
        final Simulation simulation = run.prepare();
        final SimCluster cluster = simulation.cluster;
        final Scenario scenario = simulation.jobs.scenario;
        final EndChecker checker =
                new EndChecker(cluster, scenario, scenario.jobs().getFirst(), INPUT_LIMIT);
        final List<RankRun> ranks = new ArrayList<>();

        History(RankRun.State... states) {
            for (RankRun.State state : states) {
                int host = ranks.size() + 1;
                RankRun rank = new RankRun(ranks.size(), 0, cluster.newProcess("n" + host, host, run.settings));
                rank.begin();
                checker.groups.getFirst().started(rank);
                if (state != RUNNING) {
                    rank.end(state);
                }
                ranks.add(rank);
            }
        }

        History killDaemonOf(int rank) {
            ranks.get(rank).daemon.kill();
            return this;
        }

        History crashSpare() {
            cluster.crash("n4");
            return this;
        }

        History readInput(int bytes) {
            checker.input.givenOut(bytes);
            return this;
        }

        History saveAll() {
            ranks.forEach(rank -> checker.snapshots.saved(rank, 1));
            return this;
        }

        void fail() {
            checker.ended(1, "rank 0 on n1 failed", false);
        }

        void giveUp() {
            checker.ended(1, "rank 0 on n1 failed", true);
        }
    }

    private static void assertCaught(Runnable check, String violation) {
        assertThatThrownBy(check::run).isInstanceOf(Violation.class).hasMessageContaining(violation);
    }

    @Test
    void aSpentPipeExcusesOnlyAJobWhoseReaderNeedsItAgain() {
        run.errmgr = "restart";
        run.input = new JobScript.Input(2, 10_000, false);
        new History(STRUCK, ENDED).readInput(INPUT_LIMIT + 1).fail();
        new History(ENDED, ENDED, STRUCK).readInput(INPUT_LIMIT + 1).fail();
        assertCaught(new History(STRUCK, ENDED, ENDED).readInput(INPUT_LIMIT + 1)::fail, RESTARTABLE);
        assertCaught(new History(STRUCK, ENDED).readInput(INPUT_LIMIT)::fail, RESTARTABLE);
    }

    @Test
    void lastOutputExcusesOnlyAJobWhoseRanksHaveAllExited() {
        new History(EXITED_WELL, EXITED_WELL, EXITED_WELL).killDaemonOf(0).fail();
        assertCaught(new History(EXITED_WELL, EXITED_WELL, ENDED).killDaemonOf(0)::fail, RESTARTABLE);
    }

    @Test
    void otherJobsExcuseOnlyASingleRankThatHasToMove() {
        run.errmgr = "restart";
        assertCaught(new History(STRUCK, ENDED, ENDED).crashSpare()::fail, RESTARTABLE);
        run.dvmJobs = 2;
        new History(STRUCK, ENDED, ENDED).crashSpare().fail();
        assertCaught(new History(STRUCK, ENDED, ENDED)::fail, RESTARTABLE);
        run.errmgr = "autor";
        assertCaught(new History(STRUCK, ENDED, ENDED).crashSpare()::fail, RESTARTABLE);
    }

    @Test
    void givingUpARankExcusesOnlyAJobThatWasHarmed() {
        new History(STRUCK, ENDED, ENDED).giveUp();
        assertCaught(new History(STRUCK, ENDED, ENDED)::fail, RESTARTABLE);
        assertCaught(new History(ENDED, ENDED, ENDED)::giveUp, "with no fault to explain it");
    }

    @Test
    void aLostHostExcusesOnlyAJobThatWasNotLaunchedWhole() {
        run.errmgr = "abort";
        new History(ENDED, ENDED).crashSpare().fail();
        assertCaught(new History(ENDED, ENDED, ENDED).crashSpare()::fail, "with no fault to explain it");
        assertCaught(new History(ENDED, ENDED)::fail, "with no fault to explain it");
    }

    @Test
    void anotherDaemonsLossExcusesARunningRankOnlyInATreeOfNeighbours() {
        run.errmgr = "abort";
        assertCaught(new History(ENDED, ENDED, RUNNING).killDaemonOf(0)::fail, "ended while a rank ran");
        run.set(SimOob.ANY_PEER.name(), "false");
        new History(ENDED, ENDED, RUNNING).killDaemonOf(0).fail();
        run.errmgr = "continue";
        assertCaught(new History(ENDED, ENDED, RUNNING).killDaemonOf(0)::fail, "ended while a rank ran");
    }

    @Test
    void onlyARankThatMayHaveGoneBackAloneExcusesAMissingSnapshot() {
        assertCaught(new History(STRUCK, ENDED, ENDED).saveAll()::giveUp, "every rank had saved a later one");
        run.errmgr = "restart";
        new History(STRUCK, ENDED, ENDED).saveAll().giveUp();
        History unharmed = new History(EXITED_WELL, EXITED_WELL, EXITED_WELL).saveAll();
        assertCaught(() -> unharmed.checker.ended(0, "", false), "every rank had saved a later one");
    }

    /** The head ends at once, and the last of a chain of daemons after this many seconds. */
    private void outliveHead(int chain, int seconds, Consumer<SimNode> history) {
        Simulation simulation = run.prepare();
        SimNode last = simulation.headNode;
        for (int index = 1; index <= chain; index++) {
            last.exit("it ended");
            SimNode daemon = simulation.cluster.newProcess("n" + index, index, run.settings);
            daemon.launcher = last;
            last = daemon;
        }
        SimNode late = last;
        history.accept(late);
        late.at(seconds * 1000L * Timeline.MS, () -> late.exit("it ended"));
        simulation.cluster.time.run(SeedRun.LIMIT_NS);
        EndChecker.requireNothingLeft(simulation.cluster);
    }

    @Test
    void onlyADaemonWithoutALeaseMayEndLate() {
        outliveHead(1, 151, _ -> {});
        assertCaught(() -> outliveHead(1, 151, daemon -> daemon.hasHeardHead = true), LEFT_RUNNING);
        assertCaught(() -> outliveHead(1, 151, daemon -> daemon.hasRunRanks = true), LEFT_RUNNING);
    }

    @Test
    void eachLauncherAddsOnlyAFewSecondsToALease() {
        outliveHead(2, 157, daemon -> daemon.hasRunRanks = true);
        assertCaught(() -> outliveHead(2, 158, daemon -> daemon.hasRunRanks = true), LEFT_RUNNING);
    }

    @Test
    void onlyItsOwnDaemonsFaultExcusesARankOnADrainedHost() {
        History history = new History(RUNNING, RUNNING);
        QueueChecker queue = history.simulation.jobs.queue;
        history.ranks.getFirst().daemon.strike();
        queue.drained(history.cluster, "n1");
        assertCaught(() -> queue.drained(history.cluster, "n2"), "n2 was reported as drained");
    }

    @Test
    void aFaultExcusesALateEpilogButOnlyAKillExcusesAMissingOne() {
        History history = new History(ENDED, ENDED);
        HookChecker hooks = new HookChecker();
        for (String job : List.of("unharmed", "harmed")) {
            hooks.headProlog(job);
            hooks.opened(job, history.ranks.get(0).daemon).epilog(JobOutcome.of(JobOutcome.Kind.FAILED, 1));
            hooks.opened(job, history.ranks.get(1).daemon).prolog();
        }
        assertCaught(() -> hooks.headEpilog("unharmed"), "the head's epilog ran before that on n2");
        history.killDaemonOf(0);
        hooks.headEpilog("harmed");
        assertCaught(() -> hooks.requireAllEpilogsRun(history.simulation.headNode), "the epilog never ran on n2");
        history.killDaemonOf(1);
        hooks.requireAllEpilogsRun(history.simulation.headNode);
    }
}
