package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.stall.StallLimit;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs with {@code --stall-timeout}. The checkers object to any job that is disturbed though no rank hangs. */
class StallSimulationTest {
    private static final long SECOND = 1000 * Timeline.MS;

    private final ScriptedRun run = new ScriptedRun();

    private Simulation prepare(int timeoutSeconds) {
        Simulation simulation = run.prepare();
        simulation.jobs.stallLimit = new StallLimit(Duration.ofSeconds(timeoutSeconds), List.of());
        return simulation;
    }

    private Simulation.Outcome finish(int timeoutSeconds) {
        return prepare(timeoutSeconds).run(SeedRun.LIMIT_NS);
    }

    private void hangOn(String host, double seconds) {
        run.at(seconds, simulation -> simulation.jobs.hangRanks(rank -> rank.daemon.host.equals(host)));
    }

    @ParameterizedTest
    @CsvSource({
        "abort,124,ranks 0-2 stalled",
        "continue,124,ranks 0-2 stalled",
        "autor,0,restarting the job",
        "restart,0,restarting rank 1 "
    })
    void eachErrmgrAnswersAStall(String errmgr, int status, String message) {
        run.errmgr = errmgr;
        hangOn("n2", 2);
        Simulation.Outcome outcome = finish(5);
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.message()).contains(message, "stalled: no output, save or touched file for 5 s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "excuse", "excuse some", "give up none"})
    void noOtherErrmgrLeavesAStalledJobHangingOrLetsItSucceed(String answer) {
        List<Failure> heard = new ArrayList<>();
        run.errmgr = "continue";
        run.useErrmgr((_, job) -> failure -> {
            heard.add(failure);
            switch (answer) {
                case "excuse" -> job.excuse(job.ranksOf(failure));
                case "give up none" -> job.giveUp(failure.ranks());
                case "excuse some" -> {
                    job.restart(Ranges.of(0), false);
                    job.excuse(Ranges.of(List.of(1, 2)));
                }
                default -> {}
            }
        });
        hangOn("n2", 2);
        assertThat(finish(5).status()).isEqualTo(124);
        assertThat(heard).extracting(Failure::kind).containsExactly(Failure.Kind.STALLED);
    }

    @ParameterizedTest
    @CsvSource({"96,false", "0,true"})
    void aJobThatOnlyWritesOrSavesSlowlyIsLeftAlone(int outputBytes, boolean saves) {
        run.outputBytes = outputBytes;
        run.saves = saves;
        Simulation simulation = prepare(5);
        simulation.jobs.pace = (node, rank) -> node.afterNs(4 * SECOND, rank);
        assertThat(simulation.run(SeedRun.LIMIT_NS).status()).isZero();
    }

    @Test
    void theWaitInADvmsQueueDoesNotCount() {
        run.dvmJobs = 3;
        assertThat(finish(2).status()).isZero();
    }

    @Test
    void aSlowReaderDoesNotCount() {
        // The ranks block on their full pipes.
        run.outputBytes = 1 << 20;
        Simulation simulation = prepare(2);
        simulation.jobs.slowestIoNs = 10 * SECOND;
        assertThat(simulation.run(SeedRun.LIMIT_NS).status()).isZero();
    }

    @Test
    void theTimeUnderCtrlZDoesNotCount() {
        run.outputBytes = 0;
        run.at(1.5, simulation -> simulation.jobs.all.getFirst().suspendFor(3 * SECOND));
        assertThat(finish(2).status()).isZero();
    }

    @Test
    void aJobThatIsContinuedIsWatchedAgain() {
        run.errmgr = "abort";
        hangOn("n2", 2);
        run.at(3, simulation -> simulation.jobs.all.getFirst().suspendFor(60 * SECOND));
        run.at(
                67,
                simulation ->
                        assertThat(simulation.jobs.all.getFirst().status()).isEmpty());
        assertThat(finish(5).status()).isEqualTo(124);
    }

    @ParameterizedTest
    @CsvSource({"abort,124", "continue,124", "autor,0", "restart,0"})
    void aSpawnedJobThatHangsAfterItsParentIsDoneStallsTheWholeJob(String errmgr, int status) {
        run.errmgr = errmgr;
        run.workers = 1;
        hangOn("n4", 2);
        Simulation.Outcome outcome = finish(5);
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.message()).contains("ranks 0-2 and the spawned jobs stalled");
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("stall.seeds", 30));
    }

    /** The other fault comes before the stall is noticed, while its ranks are ended, or during the restart. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aStallBesideAnotherFaultIsMadeGood(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        run.seed = seed;
        run.hosts = 5;
        run.errmgr = random.nextBoolean() ? "autor" : "restart";
        run.saves = random.nextBoolean();
        hangOn("n2", 2);
        List<Consumer<SimNode>> faults = List.of(SimNode::kill, daemon -> daemon.cluster.crash(daemon.host));
        run.daemonOn("n" + random.nextInt(1, 4), random.nextDouble(3, 8), faults.get(random.nextInt(2)));
        assertThat(finish(3).status()).isZero();
    }
}
