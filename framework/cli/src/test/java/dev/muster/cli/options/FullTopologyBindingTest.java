package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.MemoryBinding;
import dev.muster.runtime.binding.OpenMpThreads;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From options that name caches, kinds of cores, devices or memory to what each rank gets. */
class FullTopologyBindingTest {
    private static Topology machine(String name) {
        return switch (name) {
            case "chiplets" -> Machines.CHIPLETS;
            case "hybrid" -> Machines.HYBRID;
            case "offline" -> Machines.OFFLINE_NODE;
            default -> Machines.hybrid("", "");
        };
    }

    private static Plan plan(Topology machine, String options) {
        return PlacementTest.planner(new TestNode(0, new VirtualLoop()), PlacementTest.MAPPERS, options)
                .plan(_ -> machine);
    }

    private static List<Ranges> cpus(Topology machine, String options) {
        Plan plan = plan(machine, options);
        assertThat(plan.binding().needsFullTopology()).isTrue();
        assertThat(plan.bindsRanks()).isTrue();
        List<Ranges> cpus = plan.cpusOn(0, machine, Ranges.NONE);
        plan.checkMemory(machine, cpus);
        return cpus;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chiplets | -n 3 --map-by l3cache                              | 0-1 2-3 4-5
            chiplets | -n 3 --map-by l3cache --bind-to core               | 0 2 4
            chiplets | -n 3 --bind-to l3cache                             | 0-1 0-1 2-3
            chiplets | -n 3 --bind-to l3cache:2                           | 0-3 4-7 8-11
            chiplets | -n 3 --map-by socket --bind-to l3cache:1           | 0-1 8-9 2-3
            chiplets | -n 2 --bind-to l3cache=7,2                         | 14-15 4-5
            chiplets | -n 3 --map-by ppr:2:l3cache --bind-to core         | 0 1 2
            chiplets | -n 2 --map-by l3cache:PE=2                         | 0-1 2-3
            chiplets | -n 4 --bind-to core --rank-by l3cache              | 0 2 1 3
            chiplets | -n 3 --bind-to device=nic                          | 4-7 12-15 4-7
            chiplets | -n 3 --bind-to device=ib1+eth0+gpu0                | 12-15 0-3 8-11
            chiplets | -n 1 --bind-to device=41:00.0:if-fits              | 4-7
            chiplets | -n 1 --bind-to device=MLX5_1 --cpu-set 13-14       | 13-14
            chiplets | -n 3 --bind-to core:2:near=mlx*                    | 4-5 12-13 6-7
            chiplets | -n 5 --map-by dist:DEVICE=mlx5_1:PE=2              | 12-13 14-15 8-9 10-11 0-1
            chiplets | -n 5 --map-by dist:DEVICE=mlx5_1                   | 12-15 12-15 12-15 12-15 8-11
            chiplets | -n 2 --map-by dist:DEVICE=0000:41:00.0+C1:00.0:PE=2 | 4-5 12-13
            offline  | -n 2 --map-by numa --bind-to core --bind-memory strict | 2 3
            hybrid   | --cpu-set performance --bind-to core               | 0-1 2-3
            hybrid   | -n 2 --cpu-set efficiency                          | 4-9 4-9
            hybrid   | --cpu-set ^performance --map-by ppr:1:l2cache      | 4-7 8-9
            hybrid   | --map-by ppr:1:l2cache                             | 0-1 2-3 4-7 8-9
            hybrid   | -n 7 --bind-to l3cache                             | 0-7 0-7 0-7 0-7 0-7 0-7 0-7
            hybrid   | --cpu-set kind:2 --map-by :HWTCPUS:ORDERED         | 2 3
            chiplets | -n 1 --cpu-set performance                         | 0-15
            unnamed  | --cpu-set kind:1-2 --bind-to core                  | 0-1 2-3
            """)
    void binds(String machine, String options, String cpus) {
        assertThat(cpus(machine(machine), options)).map(Ranges::toString).containsExactly(cpus.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chiplets | --bind-to l2cache:if-fits                          | shows no L2 cache
            chiplets | -H a --map-by ppr:1:l2cache                        | a: the CPUs that may be used have no L2 cache
            chiplets | -H a --map-by cycle=l2cache                        | a: the CPUs that may be used have no L2 cache
            offline  | --bind-to core --bind-memory preferred             | finds no NUMA node for a rank on CPU 0
            chiplets | --map-by l3cache:PE=2 --bind-to l3cache            | contradicts
            chiplets | -n 1 --map-by l3cache:PE=3                         | do not fit into the 8 L3 caches
            chiplets | --bind-to device=ib7:if-fits                       | Name one of eth0, mlx5_0, ib0, mlx5_1, ib1, gpu0.
            chiplets | --bind-to device=ib0,ib1                           | ib0+ib1
            chiplets | -n 1 --bind-to device=ib0 --cpu-set 0-3            | is attached to CPUs 4-7
            chiplets | --map-by socket --bind-to core:near=ib0            | contradicts
            chiplets | --bind-to share:near=ib0                           | :near= follows a part
            chiplets | --map-by dist                                      | names no device
            chiplets | --map-by slot:DEVICE=ib0                           | only with --map-by dist
            chiplets | --cpu-set efficiency                               | of one kind
            chiplets | --rank-by span                                     | not mapped by
            chiplets | --map-by numa --rank-by l3cache:span               | not mapped by
            hybrid   | -n 3 --cpu-set performance --bind-to core          | only 2 cores
            hybrid   | -n 1 --cpu-set 6-7 --bind-to l3cache               | none of CPUs 8-9 has an L3 cache
            hybrid   | --cpu-set kind:3                                   | kind 0 has CPUs 4-9
            unnamed  | --cpu-set performance                              | Choose by number
            chiplets | -n 2 --bind-memory strict                          | not bound to CPUs
            chiplets | -n 3 --map-by numa --bind-to numa --bind-memory strict | cannot bind memory to NUMA node 2
            chiplets | -n 1 --bind-memory preferred:0,9                   | cannot bind memory to NUMA node 9
            chiplets | -n 3 --bind-memory strict:0/1                      | too few entries for 3 ranks
            chiplets | --bind-memory near                                 | strict, preferred, interleaved
            chiplets | --bind-memory strict:1-                            | as 2/3
            """)
    void refuses(String machine, String options, String reason) {
        assertThatThrownBy(() -> cpus(machine(machine), options))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 2 --map-by numa --bind-to core --bind-memory strict       | 0 1
            -n 2 --bind-to socket:1 --bind-memory preferred              | 0-1 3
            -n 1 --bind-memory interleaved                               | 0-1,3
            -n 1 --bind-to core --bind-memory interleave:all             | 0-1,3-4
            -n 2 --bind-memory bind:4                                    | 4 4
            -n 2 --bind-memory strict:0,4/1                              | 0,4 1
            """)
    void memoryFollowsTheCpusOrTheList(String options, String nodes) {
        MemoryBinding memory =
                new MemoryBinding(plan(Machines.CHIPLETS, options).binding().memory());
        assertThat(memory.of(Machines.CHIPLETS, cpus(Machines.CHIPLETS, options)))
                .map(policy -> policy.nodes().toString())
                .containsExactly(nodes.split(" ", -1));
    }

    @Test
    void aSpawnedJobTakesOverOnlyAMemoryBindingThatFollowsItsCpus() {
        assertThat(binding("--bind-to core --bind-memory strict").inherited().memory())
                .isEqualTo("strict");
        assertThat(binding("--bind-to core --bind-memory strict:0/1")
                        .inherited()
                        .memory())
                .isEmpty();
        assertThat(binding("--bind-to share --bind-memory strict").inherited().memory())
                .isEmpty();
    }

    @Test
    void otherJobsNeedOnlyTheQuickTopology() {
        assertThat(binding("--map-by numa --bind-to core --cpu-set 0 --bind-memory none")
                        .needsFullTopology())
                .isFalse();
    }

    @Test
    void aPolicyThatOnlyCountsCachesNeedsThemToo() {
        assertThat(PlacementOptionsTest.request("--map-by cycle=l3cache").needsFullTopology())
                .isTrue();
        assertThat(PlacementOptionsTest.request("--map-by cycle=core").needsFullTopology())
                .isFalse();
    }

    @Test
    void aHostThatLacksTheCacheIsNotPassedOver() {
        Planner planner = PlacementTest.planner(
                new TestNode(0, new VirtualLoop()), PlacementTest.MAPPERS, "-H a:8,b:8 --map-by ppr:1:l2cache");
        assertThatThrownBy(() -> planner.plan(host -> host.equals("a") ? Machines.HYBRID : Machines.CHIPLETS))
                .hasMessageStartingWith("b: the CPUs that may be used have no L2 cache");
    }

    private static Binding binding(String options) {
        return PlacementOptionsTest.request(options).binding();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 10 --map-by l2cache:SPAN                           | aaaabbbbaa
            -n 10 --map-by l2cache:SPAN --rank-by slot            | aaaaaabbbb
            -n 11 --map-by l2cache --rank-by span                 | aaaabbbbaab
            -n 11 --map-by ppr:2:l2cache --rank-by l2cache:span   | aaaabbaaaab
            -n 4 --map-by node:SPAN                               | abab
            -n 7 --map-by slot:SPAN                               | aaaaaab
            -n 3 --map-by dist:SPAN:DEVICE=nic                    | aba
            """)
    void spansTheHosts(String options, String hosts) {
        Plan plan = plan(Machines.HYBRID, (options.contains("ppr") ? "-H a:8,b:8 " : "-H a:6,b:6 ") + options);
        assertThat(IntStream.range(0, plan.map().size())
                        .mapToObj(rank ->
                                plan.hosts().get(plan.map().nodeOf(rank)).name())
                        .collect(Collectors.joining()))
                .isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2        | ''                       | 1 | 2
            2        | ''                       | 2 | 0
            4,2      | ''                       | 4 | 8
            4,2      | OMP_MAX_ACTIVE_LEVELS=1  | 4 | 0
            1,8      | OMP_NESTED=FALSE         | 4 | 8
            8        | OMP_THREAD_LIMIT=4       | 4 | 0
            8        | ''                       | 0 | 0
            many     | ''                       | 1 | 0
            """)
    void warnsOfMoreThreadsThanCpus(String value, String other, int cpus, int threads) {
        Environment variables = new Environment().set(OpenMpThreads.VARIABLE, value);
        if (!other.isEmpty()) {
            variables.set(other.split("=", 2)[0], other.split("=", 2)[1]);
        }
        assertThat(OpenMpThreads.warning(0, variables, cpus)
                        .map(text -> text.replaceAll("(?s).*PE=([0-9]+).*", "$1"))
                        .orElse("0"))
                .isEqualTo(Integer.toString(threads));
    }
}
