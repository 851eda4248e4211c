package dev.muster.sim;

import static dev.muster.sim.GpuChecker.WHOLE;
import static dev.muster.sim.GpuSweep.SECOND;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.sim.GpuSweep.Job;
import dev.muster.sim.scenario.Scenario;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GpuSweepTest {
    private static final List<Integer> ALL = List.of();
    private static final List<List<Integer>> LISTS =
            List.of(ALL, List.of(0), List.of(1), List.of(2), List.of(1, 0), List.of(1, 2));

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("gpu.seeds", 10));
    }

    private static GpuSweep randomSweep(long seed, SplittableRandom random) {
        GpuSweep sweep =
                new GpuSweep(seed, random.ints(random.nextInt(1, 4), 3, 5).toArray());
        for (int i = 0; i < 20; i++) {
            Job job = sweep.submit(
                    i * SECOND / 2,
                    Scenario.pick(List.of(1, 1, 1, 2, 3, 5), random),
                    Scenario.pick(List.of(WHOLE, WHOLE, 2 * WHOLE, WHOLE / 2, WHOLE / 3), random),
                    Scenario.pick(LISTS, random));
            job.seconds = random.nextInt(1, 9);
            job.errmgr = Scenario.pick(List.of("abort", "continue", "restart", "autor"), random);
            job.failures = random.nextInt(4) == 0 ? random.nextInt(1, 5) : 0;
        }
        return sweep;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noGpuIsOverAllocatedAndNoneIdlesWhileAJobCouldHaveIt(long seed) {
        GpuSweep sweep = randomSweep(seed, new SplittableRandom(seed));
        List<Job> sound = sweep.jobs.stream().filter(job -> job.failures == 0).toList();
        sweep.run();
        for (Job job : sound) {
            boolean fits = sweep.checker.fitsAlone(job.demand);
            assertThat(job.status).as("%s", job.messages).isEqualTo(fits ? 0 : 125);
            assertThat(job.starts).hasSize(fits ? job.demand.ranks : 0);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noGpuIsOverAllocatedOrLeakedAmongLossesSpawnsAndCancellations(long seed) {
        SplittableRandom random = new SplittableRandom(~seed);
        GpuSweep sweep = randomSweep(seed, random);
        sweep.checksIdleness = false;
        sweep.slots = random.nextInt(2, 8);
        for (Job job : sweep.jobs) {
            job.workers = random.nextInt(5) == 0 ? random.nextInt(1, 3) : 0;
            job.minRanks = job.errmgr.equals("autor") ? OptionalInt.of(1) : OptionalInt.empty();
            if (random.nextInt(8) == 0) {
                sweep.at(random.nextLong(11, 30) * SECOND, () -> {
                    if (!job.demand.ended) {
                        requireNonNull(job.submitted).interrupt(143, "cancelled");
                    }
                });
            }
        }
        for (int i = 0; i < 3; i++) {
            sweep.at(
                    random.nextLong(30 * SECOND),
                    () -> sweep.cluster.processesOn("n1").getLast().kill());
        }
        sweep.at(random.nextLong(60 * SECOND), () -> sweep.cluster.crash("n2"));
        sweep.run();
        assertThat(sweep.jobs).anyMatch(job -> job.status == 0);
    }

    @Test
    void aJobPassesOnlyThoseThatMayNotUseItsGpus() {
        GpuSweep sweep = new GpuSweep(0, 3);
        sweep.submit(0, 1, WHOLE, List.of(0));
        Job large = sweep.submit(SECOND, 2, WHOLE, List.of(0, 1));
        Job rival = sweep.submit(2 * SECOND, 1, WHOLE, List.of(1));
        Job apart = sweep.submit(3 * SECOND, 1, WHOLE, ALL);
        sweep.run();
        assertThat(List.of(apart.startedNs, large.startedNs, rival.startedNs)).isSorted();
        assertThat(apart.starts).containsExactly("0@n1:2");
        assertThat(apart.messages).isEmpty();
        assertThat(rival.messages).containsExactly("the job waits for free GPUs in the DVM, behind 1 more");
    }

    @Test
    void jobsOfHalfAGpuFillOneBeforeTheNextAndKeepToItsCpus() {
        GpuSweep sweep = new GpuSweep(0, 4);
        for (int i = 0; i < 5; i++) {
            sweep.submit(i * SECOND / 2, 1, WHOLE / 2, ALL);
        }
        sweep.run();
        assertThat(sweep.jobs)
                .flatMap(job -> job.starts)
                .containsExactly("0@n1:0", "0@n1:0", "0@n1:1", "0@n1:1", "0@n1:2");
        assertThat(sweep.jobs)
                .map(job -> job.cpus.getFirst().toString())
                .containsExactly("0-1", "2-3", "4-5", "6-7", "8-9");
    }

    @Test
    void aHostWithoutACountTakesMoreRanksThanCoresIfItHasGpusForThem() {
        GpuSweep sweep = new GpuSweep(0, 7);
        sweep.slots = 0;
        sweep.submit(0, 18, WHOLE / 3, ALL);
        sweep.submit(0, 1, WHOLE, ALL);
        sweep.run();
        assertThat(sweep.jobs).allMatch(job -> job.status == 0 && job.messages.isEmpty());
    }

    @Test
    void aRankRestartsOnItsOwnGpuAndThenMovesToAFreeOne() {
        GpuSweep sweep = new GpuSweep(0, 3, 0, 2);
        Job job = sweep.submit(0, 4, WHOLE, ALL);
        job.errmgr = "restart";
        job.failures = 3;
        job.seconds = 30;
        Job next = sweep.submit(SECOND, 2, WHOLE / 2, List.of(0));
        sweep.run();
        assertThat(job.starts)
                .filteredOn(start -> start.startsWith("0@"))
                .containsExactly("0@n1:0", "0@n1:0", "0@n1:0", "0@n3:1");
        assertThat(next.starts).containsExactly("0@n1:0", "1@n1:0");
    }

    @Test
    void afterACrashAJobTakesTheFreeGpusOfASpareAndShrinksToThem() {
        GpuSweep sweep = new GpuSweep(0, 4, 3);
        sweep.checksIdleness = false;
        Job job = sweep.submit(0, 4, WHOLE, ALL);
        job.errmgr = "autor";
        job.minRanks = OptionalInt.of(2);
        sweep.submit(SECOND, 1, WHOLE, ALL).seconds = 200;
        sweep.at(2 * SECOND, () -> sweep.cluster.crash("n1"));
        sweep.run();
        assertThat(job.status).isZero();
        assertThat(job.starts.subList(4, job.starts.size())).containsExactly("0@n2:0", "1@n2:1", "2@n2:2");
    }

    @Test
    void aSpawnGetsGpusOfItsOwnOrFails() {
        GpuSweep sweep = new GpuSweep(0, 3);
        Job fits = sweep.submit(0, 1, WHOLE, ALL);
        fits.workers = 2;
        Job tooLarge = sweep.submit(20 * SECOND, 2, WHOLE, ALL);
        tooLarge.workers = 2;
        sweep.run();
        assertThat(fits.starts).containsExactly("0@n1:0", "w0@n1:1", "w1@n1:2");
        assertThat(tooLarge.starts).hasSize(2);
        assertThat(tooLarge.messages.getFirst()).contains("a spawn failed: too few GPUs", "n1: 3 GPUs, 2 in use");
    }

    @Test
    void theCheckerFindsASharedGpu() {
        GpuSweep sweep = new GpuSweep(0, 2);
        sweep.told = _ -> List.of(0);
        sweep.submit(0, 1, WHOLE / 2, ALL);
        sweep.submit(0, 1, WHOLE, ALL);
        assertThatThrownBy(sweep::run).hasMessageContaining("over-allocated");
    }

    @Test
    void theCheckerFindsAnIdleGpu() {
        GpuSweep sweep = new GpuSweep(0, 2);
        sweep.slots = 1;
        sweep.submit(0, 1, WHOLE, ALL);
        sweep.submit(0, 1, WHOLE, ALL);
        assertThatThrownBy(sweep::run).hasMessageContaining("waits beside idle GPUs");
    }
}
