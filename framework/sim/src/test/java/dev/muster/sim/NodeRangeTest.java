package dev.muster.sim;

import static dev.muster.sim.GpuChecker.WHOLE;
import static dev.muster.sim.GpuSweep.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Environment;
import dev.muster.runtime.placement.NodeRange;
import dev.muster.sim.GpuSweep.Job;
import dev.muster.sim.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs with {@code --nnodes} among lost hosts. Each host has two GPUs, and so two ranks. */
class NodeRangeTest {
    private static final int RANKS_PER_HOST = 2;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("nnodes.seeds", 10));
    }

    private static GpuSweep hosts(long seed, int count) {
        GpuSweep sweep = new GpuSweep(
                seed, IntStream.range(0, count).map(_ -> RANKS_PER_HOST).toArray());
        sweep.checksIdleness = false;
        return sweep;
    }

    private static Job submit(GpuSweep sweep, int fewest, int most) {
        Job job = sweep.submit(0, fewest * RANKS_PER_HOST, WHOLE, List.of());
        job.nodes = new NodeRange(fewest, most);
        job.errmgr = "autor";
        job.seconds = 200;
        return job;
    }

    private static int number(Environment rank, String variable) {
        return Integer.parseInt(rank.text("MUSTER_" + variable).orElseThrow());
    }

    /** Returns the hosts of each epoch, as in "n1,n3". */
    private static List<String> hostsByEpoch(Job job) {
        Map<Integer, Set<String>> hosts = new TreeMap<>();
        job.started.forEach(start -> hosts.computeIfAbsent(number(start.getKey(), "EPOCH"), _ -> new TreeSet<>())
                .add(start.getValue()));
        return hosts.values().stream().map(names -> String.join(",", names)).toList();
    }

    @Test
    void aJobTakesASpareThenShrinksAndThenEnds() {
        GpuSweep sweep = hosts(0, 4);
        Job job = submit(sweep, 2, 3);
        sweep.at(10 * SECOND, () -> sweep.cluster.crash("n1"));
        sweep.at(150 * SECOND, () -> sweep.cluster.crash("n3"));
        sweep.at(300 * SECOND, () -> sweep.cluster.crash("n4"));
        sweep.run();
        assertThat(hostsByEpoch(job)).containsExactly("n1,n2,n3", "n2,n3,n4", "n2,n4");
        assertThat(job.status).isEqualTo(125);
        assertThat(job.messages.getLast()).contains("--nnodes 2:3 needs 2 hosts");
    }

    @Test
    void aHostThatHasComeBackIsTakenAtTheNextRestart() {
        GpuSweep sweep = hosts(0, 3);
        Job job = submit(sweep, 1, 3);
        sweep.at(10 * SECOND, () -> sweep.cluster.cutOff("n2", Set.of(), sweep.cluster.time.nowNs() + 120 * SECOND));
        sweep.at(180 * SECOND, () -> sweep.cluster.processesOn("n3").getLast().kill());
        sweep.run();
        assertThat(hostsByEpoch(job)).containsExactly("n1,n2,n3", "n1,n3", "n1,n2,n3");
        assertThat(job.status).isZero();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyLaunchHasWholeNodesWithinTheRangeAndSuccessMeansThatAllRanksFinished(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int count = random.nextInt(3, 7);
        GpuSweep sweep = hosts(seed, count);
        List<Job> jobs = new ArrayList<>();
        for (int i = random.nextInt(2); i < 2; i++) {
            int fewest = random.nextInt(1, count);
            Job job = submit(sweep, fewest, random.nextInt(fewest, count + 2));
            job.seconds = random.nextInt(20, 80);
            job.failures = random.nextInt(3);
            jobs.add(job);
        }
        Set<String> struck = new TreeSet<>();
        for (int i = random.nextInt(5); i > 0; i--) {
            String host = "n" + random.nextInt(1, count + 1);
            long lengthNs = random.nextLong(100 * SECOND);
            List<Runnable> faults = List.of(
                    () -> sweep.cluster.crash(host),
                    () -> sweep.cluster.cutOff(host, Set.of(), sweep.cluster.time.nowNs() + lengthNs),
                    () -> sweep.cluster.processesOn(host).getLast().kill());
            sweep.at(random.nextLong(random.nextBoolean() ? 2 * SECOND : 90 * SECOND), Scenario.pick(faults, random));
            struck.add(host);
        }
        sweep.run();
        jobs.forEach(job -> check(job, count - struck.size()));
    }

    private static void check(Job job, int soundHosts) {
        NodeRange nodes = job.nodes;
        int lastEpoch = 0;
        for (Map.Entry<Environment, String> start : job.started) {
            int used = number(start.getKey(), "NODE_COUNT");
            assertThat(used)
                    .as("%s", job.messages)
                    .isBetween(Math.max(nodes.fewest(), Math.min(nodes.most(), soundHosts)), nodes.most());
            assertThat(number(start.getKey(), "SIZE")).isEqualTo(used * RANKS_PER_HOST);
            lastEpoch = Math.max(lastEpoch, number(start.getKey(), "EPOCH"));
        }
        if (job.status == 0) {
            int epoch = lastEpoch;
            List<Environment> last = job.finished.stream()
                    .filter(rank -> number(rank, "EPOCH") == epoch)
                    .toList();
            assertThat(last).isNotEmpty().hasSize(number(last.getFirst(), "SIZE"));
        } else {
            assertThat(soundHosts).as("%s", job.messages).isLessThan(nodes.fewest());
        }
    }
}
