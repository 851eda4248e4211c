package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.TopologyBuilder;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.gpus.GpuIds;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import dev.muster.runtime.gpus.NodeGpus;
import dev.muster.runtime.gpus.RankGpus;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.server.job.Caller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From the option, a made-up machine and its lists of GPUs to what each rank gets. */
class GpusPerRankTest {
    /** Two sockets of two NUMA nodes of four cores. GPUs 0 and 1 are at the second NUMA node, and 2 and 3 at the third. */
    private static Topology machine(Device.Vendor vendor) {
        TopologyBuilder builder = new TopologyBuilder(new Topology(IntStream.range(0, 16)
                .mapToObj(id -> new Topology.Cpu(id, id, id / 4, id / 8))
                .toList()));
        IntStream.range(0, 8).forEach(cache -> builder.cache(Level.L3CACHE, Ranges.of(2 * cache, 2 * cache + 1)));
        for (int gpu = 0; gpu < 4; gpu++) {
            builder.gpu(Device.at(address(gpu), vendor, Ranges.below(16).slice(4 + gpu / 2 * 4, 8 + gpu / 2 * 4))
                    .withUuid(uuid(gpu)));
        }
        return builder.build();
    }

    private static String address(int gpu) {
        return "0000:" + (gpu + 1) + "0:00.0";
    }

    private static String uuid(int gpu) {
        return "GPU-a" + gpu + "ff";
    }

    private static DriverDevice device(int gpu, String... parts) {
        return new DriverDevice(address(gpu), uuid(gpu), "", List.of(parts));
    }

    /** In the tables, CVD is short for CUDA_VISIBLE_DEVICES. */
    private static Environment environment(String variables) {
        return Environment.of(words(variables.replace("CVD", "CUDA_VISIBLE_DEVICES")));
    }

    private static List<Bytes> words(String text) {
        return Stream.of(text.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .map(Bytes::utf8)
                .toList();
    }

    private static Topology reported(Device.Vendor vendor, boolean head, String variables, DriverDevice... devices) {
        return new GpuReport(head, GpuReport.variablesOf(environment(variables)), Optional.of(List.of(devices)))
                .attachedTo(machine(vendor));
    }

    private static Binding binding(String variables, String options) {
        JobLine line = JobLine.parse("run", List.of(), words("--gpus-per-rank " + options + " program"));
        return JobOptions.request(line, environment(variables), List.of(), Caller.SELF)
                .placement()
                .binding();
    }

    private static List<RankPlace> places(Topology machine, int ranks, Binding binding, Ranges heldGpus) {
        return NodeGpus.of(machine, binding.gpus().orElseThrow())
                .place(binding, Ranges.below(ranks).toArray(), Map.of(), Ranges.NONE, heldGpus);
    }

    private static String text(List<RankPlace> places) {
        return places.stream()
                .map(place -> GpuIds.text(place.gpus()) + "@" + place.cpus())
                .collect(Collectors.joining(" "));
    }

    private static List<Environment> ranks(Topology machine, int ranks, String variables, String options) {
        Binding binding = binding(variables, options);
        Map<Integer, RankPlace> byRank = new HashMap<>();
        places(machine, ranks, binding, Ranges.NONE).forEach(place -> byRank.put(byRank.size(), place));
        RankGpus gpus = new RankGpus(machine, binding, Ranges.below(ranks).toArray(), byRank);
        return IntStream.range(0, ranks)
                .mapToObj(rank -> gpus.describe(rank, environment(variables)))
                .toList();
    }

    /** Each rank's GPUs, the vendor's list, and the numbers of its own in that. */
    private static String shown(List<Environment> ranks, String list) {
        return ranks.stream()
                .map(rank -> Stream.of("MUSTER_GPUS", list, "MUSTER_GPU_DEVICES")
                        .map(name -> rank.text(name).orElseThrow())
                        .collect(Collectors.joining(":")))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4 | 1                                           | 0@4-5 1@6-7 2@8-9 3@10-11
            3 | 1                                           | 0@4-5 1@6-7 2@8-11
            2 | 2                                           | 0,1@4-7 2,3@8-11
            1 | 3                                           | 0,1,2@4-11
            5 | 1/2                                         | 0@4 0@5 1@6 1@7 2@8-11
            2 | 2/4                                         | 0@4-5 0@6-7
            2 | 1 --bind-to none                            | 0@ 1@
            4 | 1 --bind-to core                            | 0@4 1@5 2@8 3@9
            3 | 1 --bind-to socket                          | 0@0-7 1@0-7 2@8-15
            3 | 1 --bind-to numa                            | 0@4-7 1@4-7 2@8-11
            4 | 1 --bind-to l3cache                         | 0@4-5 1@6-7 2@8-9 3@10-11
            4 | 1 --bind-to share                           | 0@4-5 1@6-7 2@8-9 3@10-11
            4 | 1 --map-by slot:PE=2                        | 0@4-5 1@6-7 2@8-9 3@10-11
            4 | 1 --map-by slot:PE=4                        | 0@0-3 1@4-7 2@8-11 3@12-15
            4 | 1 --bind-to core:4:overload-allowed         | 0@0-3 1@4-7 2@8-11 3@12-15
            4 | 1 --bind-to core:8:if-fits                  | 0@ 1@ 2@ 3@
            2 | 1 --map-by ppr:1:socket                     | 0@4-7 2@8-11
            4 | 1 --map-by socket --bind-to core            | 0@0 2@8 1@1 3@9
            3 | 1 --bind-to user:0,9,5                      | 1@0 2@9 0@5
            2 | 1/2 --bind-to user:4,9                      | 0@4 0@9
            2 | 1 --cpu-set 8-15                            | 2@8-9 3@10-11
            2 | 1 --cpu-set 0-3                             | 0@0-1 1@2-3
            4 | 1 --cpu-set 8-15                            | 0@12-13 1@14-15 2@8-9 3@10-11
            2 | 1 --cpu-set 9-11 --bind-to core             | 2@9 3@10
            2 | 1 --cpu-set 9-11 --bind-to none             | 2@9-11 3@9-11
            """)
    void ranksGetGpusAndTheCpusNearThem(int ranks, String options, String expected) {
        assertThat(text(places(machine(Device.Vendor.NVIDIA), ranks, binding("", options), Ranges.NONE)))
                .isEqualTo(expected);
    }

    @Test
    void ranksThatAreFarFromTheirGpusAreReported() {
        Topology machine = machine(Device.Vendor.NVIDIA).within(Ranges.below(8));
        Binding binding = binding("", "2");
        List<RankPlace> places = places(machine, 2, binding, Ranges.NONE);
        assertThat(new RankGpus(machine, binding, new int[] {6, 7}, Map.of(6, places.get(0), 7, places.get(1)))
                        .warning())
                .hasValueSatisfying(warning -> assertThat(warning).contains("rank 7"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                  | 2 | 1                 | 0:0:0 1:1:0
            ''                                  | 2 | 2                 | 0,1:0,1:0,1 2,3:2,3:0,1
            ''                                  | 3 | 1/2:peers-visible | 0:0,1:0 0:0,1:0 1:0,1:1
            CVD=3,1                             | 2 | 1                 | 3:3:0 1:1:0
            CVD=3,1,0                           | 2 | 1:peers-visible   | 3:3,1:0 1:3,1:1
            CVD=GPU-a2,GPU-A0ff                 | 2 | 1                 | 2:GPU-a2ff:0 0:GPU-a0ff:0
            CVD=3,4,5                           | 1 | 1                 | 3:3:0
            CVD=MIG-x,MIG-GPU-a1ff/2/0          | 2 | 1                 | ?:MIG-x:0 1.?:MIG-GPU-a1ff/2/0:0
            CVD=0                               | 1 | 1 -x CUDA_VISIBLE_DEVICES=2 | 2:2:0
            NVIDIA_VISIBLE_DEVICES=GPU-a3ff     | 1 | 1                 | 3:3:0
            NVIDIA_VISIBLE_DEVICES=4,5,6,7      | 1 | 1                 | 0:0:0
            NVIDIA_VISIBLE_DEVICES=void         | 1 | 1                 | 0:0:0
            """)
    void cudaIsToldItsDevices(String variables, int count, String options, String expected) {
        List<Environment> ranks = ranks(machine(Device.Vendor.NVIDIA), count, variables, options);
        assertThat(shown(ranks, "CUDA_VISIBLE_DEVICES")).isEqualTo(expected);
        assertThat(ranks.getFirst().text("CUDA_DEVICE_ORDER")).hasValue("PCI_BUS_ID");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | 5 | 1                 | needs 5, and 4 may be used
            CVD=                | 1 | 1                 | and 0 may be used (CUDA_VISIBLE_DEVICES=)
            CVD=NoDevFiles      | 1 | 1                 | and 0 may be used
            CVD=2,-1,3          | 2 | 1                 | and 1 may be used
            CVD=1,1             | 1 | 1                 | names a GPU twice
            CVD=1,GPU-a1        | 1 | 1                 | names a GPU twice
            CVD=7,1             | 1 | 1                 | names GPU 7, but only 4 can be opened
            CVD=0-3             | 1 | 1                 | has '0-3', which names no GPU
            CVD=0,,1            | 1 | 1                 | has '', which names no GPU
            CVD=GPU-a           | 1 | 1                 | with which 4 UUIDs start
            CVD=GPU-b           | 1 | 1                 | has 'GPU-b', which names no GPU
            CVD=MIG-x,MIG-y     | 1 | 2                 | MIG device beside another
            CVD=MIG-x,MIG-y     | 2 | 1:peers-visible   | MIG device beside another
            ''                  | 4 | 1 --map-by :PE=5  | cannot bind 4 ranks to 5 cores each
            ''                  | 1 | 0                 | cannot be '0'
            ''                  | 1 | 0.5               | a fraction such as 1/2
            ''                  | 1 | 1/0               | cannot be '1/0'
            ''                  | 1 | 3/2               | parts of several GPUs
            ''                  | 1 | 1 --rank-env ZE_AFFINITY_MASK={rank}  | contradicts
            ''                  | 1 | 1 a : --env CUDA_VISIBLE_DEVICES 1    | different lists
            """)
    void whatCannotBeHonouredIsRefused(String variables, int count, String options, String message) {
        assertThatThrownBy(() -> ranks(machine(Device.Vendor.NVIDIA), count, variables, options))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    /** The cgroup lets the daemon open GPUs 1 to 3, which CUDA numbers 0 to 2. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | ''                        | ''                                       | 1:0:0 2:1:0 3:2:0
            false | ''                        | CVD=1                                    | 2:1:0
            true  | CVD=1,2                   | ''                                       | 2:1:0 3:2:0
            true  | CVD=1,2                   | CVD=2,0                                  | 3:2:0
            false | CVD=2                     | PBS_JOBID=1 CVD=0                        | 3:2:0
            false | ''                        | PBS_JOBID=1 CVD=GPU-elsewhere            | 1:0:0 2:1:0 3:2:0
            true  | CVD=0,1                   | PBS_JOBID=1 CVD=1                        | 2:1:0
            false | SLURMD_NODENAME=a CVD=0,1 | SLURM_JOB_ID=1 SLURMD_NODENAME=a CVD=1   | 2:1:0
            false | SLURMD_NODENAME=a CVD=0,1 | SLURM_JOB_ID=1 SLURMD_NODENAME=a CVD=4,5 | 1:0:0 2:1:0
            false | SLURMD_NODENAME=a CVD=0,1 | SLURM_JOB_ID=1 SLURMD_NODENAME=a CVD=GPU-a2 | 2:GPU-a2ff:0
            false | SLURMD_NODENAME=b CVD=0,1 | SLURM_JOB_ID=1 SLURMD_NODENAME=a CVD=1   | 1:0:0 2:1:0
            """)
    void aJobStaysWithinWhatItsHostAllows(boolean head, String ofHost, String ofJob, String expected) {
        Topology machine = reported(Device.Vendor.NVIDIA, head, ofHost, device(1), device(2), device(3));
        int count =
                NodeGpus.of(machine, binding(ofJob, "1").gpus().orElseThrow()).count();
        assertThat(shown(ranks(machine, count, ofJob, "1"), "CUDA_VISIBLE_DEVICES"))
                .isEqualTo(expected);
    }

    @Test
    void eachMigDeviceCountsAsAGpu() {
        Topology machine = reported(Device.Vendor.NVIDIA, true, "", device(0, "MIG-aa", "MIG-bb"), device(2));
        assertThat(shown(ranks(machine, 3, "", "1"), "CUDA_VISIBLE_DEVICES"))
                .isEqualTo("0.0:MIG-aa:0 0.1:MIG-bb:0 2:GPU-a2ff:0");
        Ranges held = places(machine, 1, binding("CVD=MIG-a", "1"), Ranges.NONE)
                .getFirst()
                .gpus();
        assertThat(text(places(machine, 1, binding("CVD=0", "1"), held))).isEqualTo("0.1@4-7");
        assertThatThrownBy(() -> ranks(machine, 1, "CVD=MIG-cc", "1")).hasMessageContaining("names no GPU");
    }

    @Test
    void aContainerThatWasGivenAWholeGpuHasAllItsMigDevices() {
        String variables = "NVIDIA_VISIBLE_DEVICES=3";
        Topology machine = reported(Device.Vendor.NVIDIA, true, variables, device(3, "MIG-aa", "MIG-bb"));
        assertThat(shown(ranks(machine, 2, variables, "1"), "CUDA_VISIBLE_DEVICES"))
                .isEqualTo("3.0:MIG-aa:0 3.1:MIG-bb:0");
    }

    @Test
    void anAmdGpuThatTheTopologyLeavesOutIsNumberedAndNotGiven() {
        Topology machine = reported(Device.Vendor.AMD, true, "", device(8), device(0), device(1));
        assertThat(shown(ranks(machine, 2, "", "1"), "ROCR_VISIBLE_DEVICES")).isEqualTo("0:1:0 1:2:0");
        assertThatThrownBy(() -> ranks(machine, 3, "", "1")).hasMessageContaining("needs 3, and 2 may be used");
    }

    @Test
    void levelZeroIsToldToNumberTheCardsBeforeTheProcessorsGpu() {
        Topology machine = new TopologyBuilder(Topology.uniform(1, 2, 1))
                .gpu(Device.at("0000:00:02.0", Device.Vendor.INTEL, Ranges.below(2)))
                .gpu(Device.at("0000:03:00.0", Device.Vendor.INTEL, Ranges.below(2)))
                .build();
        List<Environment> ranks = ranks(machine, 1, "ZE_ENABLE_PCI_ID_DEVICE_ORDER=1", "1");
        assertThat(shown(ranks, "ZE_AFFINITY_MASK")).isEqualTo("1:0:0");
        assertThat(ranks.getFirst().text("ZE_ENABLE_PCI_ID_DEVICE_ORDER")).hasValue("0");
    }

    @Test
    void numbersAmongUnlikeGpusNeedAnOrder() {
        Topology machine = reported(
                Device.Vendor.NVIDIA,
                true,
                "",
                new DriverDevice(address(0), uuid(0), "slow", List.of()),
                new DriverDevice(address(1), uuid(1), "fast", List.of()));
        assertThatThrownBy(() -> ranks(machine, 1, "CVD=0", "1")).hasMessageContaining("CUDA_DEVICE_ORDER=PCI_BUS_ID");
        assertThat(shown(ranks(machine, 1, "CVD=0 CUDA_DEVICE_ORDER=PCI_BUS_ID", "1"), "CUDA_VISIBLE_DEVICES"))
                .isEqualTo("0:0:0");
    }

    /** The driver has the GPUs in the order 2, 3, 0, 1. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                       | 0:2:0 1:3:0
            ROCR_VISIBLE_DEVICES=0,GPU-a1ff                          | 2:0:0 1:3:0
            ROCR_VISIBLE_DEVICES=1,2,3 HIP_VISIBLE_DEVICES=0,2 CVD=1 | 3:1:0 1:3:0
            ROCR_VISIBLE_DEVICES=2,3 CVD=2,3 GPU_DEVICE_ORDINAL=2,3  | 0:2:0 1:3:0
            CVD=1,0                                                  | 3:1:0 2:0:0
            """)
    void rocmGetsOneListInItsDriversOrder(String variables, String expected) {
        Topology machine = reported(Device.Vendor.AMD, true, "", device(2), device(3), device(0), device(1));
        List<Environment> ranks = ranks(machine, 2, variables, "1");
        assertThat(shown(ranks, "ROCR_VISIBLE_DEVICES")).isEqualTo(expected);
        assertThat(ranks.getFirst().names())
                .doesNotContain("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL");
    }

    /** Cards 1 and 2 can be opened, and have two tiles each. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                 | ''                                 | 2               | FLAT      | 1.0,1.1:0,1:0,1 2.0,2.1:2,3:0,1
            ''                                 | ZE_AFFINITY_MASK=3,0               | 1:peers-visible | FLAT      | 2.1:0,3:1 1.0:0,3:0
            ''                                 | ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE | 1               | COMPOSITE | 1:0:0 2:1:0
            ''                                 | ZE_AFFINITY_MASK=0.1,1.0           | 1               | COMPOSITE | 1.1:0.1:0 2.0:1.0:0
            ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE ZE_AFFINITY_MASK=1 | ZE_FLAT_DEVICE_HIERARCHY=FLAT | 1 | FLAT  | 2.0:2:0 2.1:3:0
            """)
    void levelZeroCountsTilesOrCards(String ofHost, String ofJob, String options, String hierarchy, String expected) {
        Topology machine = reported(Device.Vendor.INTEL, true, ofHost, device(1, "", ""), device(2, "", ""));
        List<Environment> ranks = ranks(machine, 2, ofJob, options);
        assertThat(shown(ranks, "ZE_AFFINITY_MASK")).isEqualTo(expected);
        assertThat(ranks.getFirst().text("ZE_FLAT_DEVICE_HIERARCHY")).hasValue(hierarchy);
    }

    @Test
    void aGpuForTheDisplayDoesNotStandInForTheOthers() {
        Topology machine = new TopologyBuilder(Topology.uniform(1, 2, 1))
                .gpu(Device.at("0000:00:02.0", Device.Vendor.INTEL, Ranges.below(2)))
                .gpu(Device.at("0000:01:00.0", Device.Vendor.NVIDIA, Ranges.below(2)))
                .build();
        assertThat(shown(ranks(machine, 1, "", "1"), "CUDA_VISIBLE_DEVICES")).isEqualTo("1:0:0");
        assertThatThrownBy(() -> ranks(machine, 1, "CVD=", "1")).hasMessageContaining("too few GPUs");
    }
}
