package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiSession;
import dev.muster.sim.checkers.EndChecker;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the runtime does about each kind of fault. Every run also has to pass all checkers. */
class FaultsTest {
    private final ScriptedRun run = new ScriptedRun();

    private void assertEnds(int status, String... message) {
        Simulation.Outcome outcome = run.run();
        assertThat(outcome.message()).contains(message);
        assertThat(outcome.status()).isEqualTo(status);
    }

    @Test
    void aCrashStrikesASpareWhenTheJobRunsOnTheHeadAlone() {
        JobScript job = new JobScript(2, false, "autor", List.of(), 0, JobScript.Input.NONE, false, 0, 0);
        Simulation simulation =
                new Simulation(run.catalog, run.settings, new Scenario(2, 2, true, true, false, List.of(job)), 0);
        Faults faults = new Faults(simulation, List.of(new Faults.Fault(0, Faults.Kind.CRASH)));
        Simulation.Outcome _ = simulation.run(SeedRun.LIMIT_NS);
        assertThat(faults.log).singleElement().asString().endsWith("crash, n2");
    }

    @ParameterizedTest
    @CsvSource({"sensor, ^heartbeat, true", "sensor_heartbeat_timeout, 0, true", "sensor_heartbeat_timeout, 100, false"
    })
    void aRestartNamesASilentDaemonIfNoLeaseRunsOut(String parameter, String value, boolean named) {
        run.set(parameter, value);
        run.at(1.5, simulation -> simulation.cluster.cutOff("n3", Set.of(), 40_000 * Timeline.MS));
        run.killRankOn("n2", 2);
        run.at(
                20,
                simulation -> assertThat(simulation.jobs.all.getFirst().lastMessage())
                        .matches(named ? "(?s)n3: waiting for the daemon.*sensor_heartbeat_timeout.*" : ""));
        assertEnds(0, "restarting the job");
    }

    @Test
    void aRankWhoseFenceFailsExitsBadlyAndTheJobRestarts() {
        // This is the news that the head sends when the daemon of a rank that has exited is lost.
        run.daemonOn("n3", 1, SimNode::strike);
        run.catalog.replacing(Pmi.class, right -> (node, host) -> {
            PmiSession session = right.open(node, host);
            if (node.hostName().equals("n2") && node.loop().nowNs() < 1000 * Timeline.MS) {
                node.loop().after(Duration.ofMillis(1500), () -> session.lost(Ranges.of(2), "n3: the daemon was lost"));
            }
            return session;
        });
        assertEnds(0, "rank 1", "exited with status 1", "restarting the job");
    }

    @ParameterizedTest
    @CsvSource({"autor, true", "autor, false", "restart, true", "restart, false"})
    void aRestartedRankReadsItsInputAgain(String errmgr, boolean isFile) {
        run.errmgr = errmgr;
        run.input = new JobScript.Input(1, 7 << 20, isFile);
        run.set("iof_base_input_limit", isFile ? "0" : "8000000").killRankOn("n2", 1.5);
        assertEnds(0, "restarting");
    }

    @ParameterizedTest
    @ValueSource(strings = {"autor", "restart"})
    void aRestartPastTheLimitOfAPipeIsRefused(String errmgr) {
        run.errmgr = errmgr;
        run.input = new JobScript.Input(1, 10_000, false);
        run.set("iof_base_input_limit", "5000").killRankOn("n2", 2);
        assertEnds(137, "iof_base_input_limit");
    }

    @Test
    void aJobGoesOnFromItsNewestSnapshotWithoutAHostThatIsCutOff() {
        run.saves = true;
        run.at(3, simulation -> simulation.cluster.cutOff("n2", Set.of(), Timeline.NEVER));
        assertEnds(0, "restarting the job from snapshot 2 on n[1,3-4]");
    }

    @Test
    void aLostWorkerGoesToTheErrmgr() {
        run.workers = 1;
        run.errmgr = "restart";
        run.killRankOn("n4", 2);
        assertEnds(0, "on n4", "restarting");
    }

    @Test
    void aSpawnWaitsForTheWorkersOfAnotherJob() {
        run.errmgr = "abort";
        run.dvmJobs = 2;
        run.ranks = 1;
        run.workers = 2;
        Simulation simulation = run.prepare();
        Simulation.Outcome _ = simulation.run(SeedRun.LIMIT_NS);
        assertThat(simulation.jobs.all)
                .extracting(job -> job.status().orElseThrow())
                .containsExactly(0, 0);
    }

    @Test
    void aLostHostFailsOnlyTheJobThatRunsThere() {
        run.errmgr = "abort";
        run.dvmJobs = 3;
        run.ranks = 2;
        Simulation simulation = run.daemonOn("n3", 2, SimNode::kill).prepare();
        Simulation.Outcome _ = simulation.run(SeedRun.LIMIT_NS);
        assertThat(simulation.jobs.all)
                .extracting(job -> job.status().orElseThrow())
                .containsExactly(0, 125, 0);
    }

    @Test
    void aDaemonWhoseLaunchIsHeldUpByACrashedRelayIsNotGivenUp() {
        // The second job is launched on n3 and n4 behind the relay n1, and fails at once by the loss of n4.
        run.errmgr = "abort";
        run.dvmJobs = 2;
        run.ranks = 2;
        run.secondJobNs = 2000 * Timeline.MS;
        run.set("routed_tree_radix", "1");
        run.at(1.9, simulation -> simulation.cluster.crash("n1")).daemonOn("n4", 3, SimNode::kill);
        Simulation simulation = run.prepare();
        Simulation.Outcome _ = simulation.run(SeedRun.LIMIT_NS);
        assertThat(simulation.jobs.all.getLast().lastMessage())
                .startsWith("n4: ")
                .doesNotContain("did not answer");
    }

    @Test
    void aJobOutlivesTheLoginOfADaemon() {
        run.errmgr = "abort";
        run.set("routed_tree_radix", "1").daemonOn("n2", 2, daemon -> daemon.dropLogin.run());
        assertThat(run.run().status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void nothingOutlivesTheHeadForLongerThanTheLease(boolean crashes, boolean anyPeer) {
        run.errmgr = "abort";
        run.set("routed_tree_radix", "1").set("oob_sim_any_peer", Boolean.toString(anyPeer));
        run.at(0, simulation -> simulation.jobs.pace = (_, _) -> {});
        run.at(2, simulation -> {
            assertThat(simulation.cluster.processes).hasSize(4).allMatch(SimNode::isAlive);
            if (crashes) {
                simulation.cluster.crash("head");
            } else {
                simulation.headNode.kill();
            }
        });
        run.at(crashes ? 32 : 5, simulation -> EndChecker.requireNothingLeft(simulation.cluster));
        assertEnds(137, "the head was lost");
    }

    @Test
    void aDaemonThatIsCutOffBeforeItsFirstHeartbeatEndsItsRanks() {
        // The head starts the worker's daemon, but reaches it through the others.
        run.workers = 1;
        run.hosts = 5;
        run.set("routed_tree_radix", "1");
        run.at(
                0,
                simulation -> simulation.jobs.pace = (node, rank) -> {
                    if (node.host.equals("n4")) {
                        simulation.cluster.cutOff("n4", Set.of(), Timeline.NEVER);
                    }
                    node.afterNs(60_000 * Timeline.MS, rank);
                });
        run.at(
                25,
                simulation -> assertThat(simulation.cluster.processesOn("n4"))
                        .singleElement()
                        .matches(daemon -> daemon.hasRunRanks && !daemon.isAlive()));
        assertEnds(0, "restarting the job");
    }

    @Test
    void aRankIsNotRestartedBecauseTheHeadCannotConnectToItsDaemon() {
        run.errmgr = "restart";
        run.set("routed_tree_radix", "1");
        run.at(0, simulation -> simulation.jobs.pace = (node, rank) -> node.afterNs(60_000 * Timeline.MS, rank));
        run.at(3, simulation -> {
            simulation.cluster.cutOff("n3", Set.of(), Timeline.NEVER);
            // When the tree brings no answer, the head sends a signal directly.
            IntStream.range(0, 9).forEach(_ -> simulation.jobs.all.getFirst().interfere());
        });
        assertEnds(0, "n3", "restarting rank 2");
    }

    @Test
    void aDaemonThatOnlyItsLauncherReachesIsEndedThroughIt() {
        // The daemon on n6 is started for a worker by n4, and its parent in the routes is n2.
        run.workers = 3;
        run.hosts = 7;
        run.set("routed_tree_radix", "2");
        run.at(0, simulation -> simulation.cluster.cutOff("n6", Set.of("head", "n2"), 100_000 * Timeline.MS));
        assertEnds(0, "restarting the job");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDaemonThatIsNotHeardEndsInTimeWhateverStillReachesIt(boolean lateHeartbeats) {
        run.errmgr = "restart";
        run.at(0, simulation -> simulation.jobs.pace = (node, rank) -> node.afterNs(60_000 * Timeline.MS, rank));
        run.at(
                2,
                simulation -> simulation.cluster.onFrame = (from, to) -> {
                    long lateMs = lateHeartbeats && to.host.equals("n2") ? 15_000 : 0;
                    return new SimCluster.Effect((from.host.equals("n2") ? 80_000 : lateMs) * Timeline.MS, false);
                });
        if (!lateHeartbeats) {
            run.at(
                    18,
                    simulation -> IntStream.range(0, 9)
                            .forEach(_ -> simulation.jobs.all.getFirst().interfere()));
        }
        // So the order to end does not arrive.
        run.at(23, simulation -> simulation.cluster.cutOff("n2", Set.of(), Timeline.NEVER));
        assertEnds(0, "n2", "restarting rank 1");
    }

    @Test
    void framesKeepTheirOrderWhenPartitionsOverlap() {
        run.set("routed_tree_radix", "1");
        // The first holds up a fence, and the second a later heartbeat.
        run.at(2, simulation -> simulation.cluster.cutOff("n3", Set.of("n2"), 4000 * Timeline.MS));
        run.at(2.5, simulation -> simulation.cluster.cutOff("n3", Set.of(), 6000 * Timeline.MS));
        assertThat(run.run()).isEqualTo(new Simulation.Outcome(0, ""));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 10, 30, 100, 1000})
    void anErrmgrMayRestartAllWhileItRestartsOneRank(int delayMs) {
        run.errmgr = "sim";
        run.saves = true;
        run.useErrmgr((node, job) -> failure -> {
            job.restart(job.ranksOf(failure), true);
            node.loop().after(Duration.ofMillis(delayMs), job::restartAll);
        });
        run.killRankOn("n2", 2);
        assertEnds(0, "restarting the job");
    }
}
