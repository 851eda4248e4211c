package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Machines;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binder;
import dev.muster.runtime.binding.Binding;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From another launcher's line to each rank's CPUs. The tables marked as recorded are the real launchers' answers for these layouts. */
class BindingDialectTest {
    /** Two sockets of two NUMA nodes of two cores of two threads. */
    private static final Topology FOUR_NUMA_NODES = new Topology(IntStream.range(0, 16)
            .mapToObj(id -> new Topology.Cpu(id, id / 2, id / 4, id / 8))
            .toList());

    private static final Topology TWO_SOCKETS = Topology.uniform(2, 4, 2);

    /** As on most real machines, the kernel numbers the first thread of every core before the second. */
    private static final Topology SIBLINGS_APART = new Topology(IntStream.range(0, 16)
            .mapToObj(id -> new Topology.Cpu(id, id % 8, id % 8 / 4, id % 8 / 4))
            .toList());

    @TempDir
    Path folder;

    private String cpus(Topology machine, int ranks, String variables, String line) {
        String own = new TypedLine(folder).variables(variables).translate(line + " program");
        Binding binding = PlacementOptions.request(
                        JobLine.parse("run", List.of(), ShellWords.split(own)).lines())
                .binding()
                .forJob(ranks, Map.of());
        return Binder.bind(binding, machine, Ranges.below(ranks).toArray(), Map.of(), Ranges.NONE).stream()
                .map(cpus -> cpus.isEmpty() ? "-" : cpus.toString())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | -n 1                                         | 0-1
            2 | -n 2                                         | 0-1 2-3
            2 | ''                                           | 0-1 2-3
            3 | ''                                           | 0-3 4-7 8-11
            3 | -n 3 --oversubscribe                         | 0-3 4-7 8-11
            9 | -n 9 --oversubscribe                         | - - - - - - - - -
            9 | -n 9 -H a:20                                 | - - - - - - - - -
            5 | -n 5 --map-by slot                           | 0-3 4-7 8-11 12-15 0-3
            2 | -n 2 --map-by socket                         | 0-7 8-15
            5 | -n 5 --map-by socket                         | 0-7 8-15 0-7 8-15 0-7
            3 | -n 3 --map-by core                           | 0-1 2-3 4-5
            3 | -n 3 --map-by hwthread                       | 0 1 2
            5 | -n 5 --bind-to core                          | 0-1 4-5 8-9 12-13 2-3
            2 | -n 2 --bind-to socket                        | 0-7 0-7
            5 | -n 5 --bind-to socket                        | 0-7 0-7 8-15 8-15 0-7
            5 | -n 5 --bind-to hwthread                      | 0 4 8 12 1
            5 | -n 5 --map-by slot --bind-to socket          | 0-7 8-15 0-7 8-15 0-7
            5 | -n 5 --map-by slot --bind-to core            | 0-1 2-3 4-5 6-7 8-9
            5 | -n 5 --map-by socket --bind-to core          | 0-1 8-9 2-3 10-11 4-5
            5 | -n 5 --map-by socket --bind-to numa          | 0-3 8-11 4-7 12-15 0-3
            5 | -n 5 --map-by core --bind-to socket          | 0-7 0-7 0-7 0-7 8-15
            4 | --map-by ppr:2:socket                        | 0-3 4-7 8-11 12-15
            4 | -npersocket 2                                | 0-3 4-7 8-11 12-15
            2 | --map-by ppr:2:node                          | 0-1 2-3
            3 | -N 3                                         | 0-3 4-7 8-11
            3 | --map-by ppr:3:node --bind-to core           | 0-1 2-3 4-5
            8 | --map-by ppr:1:core                          | 0-3 0-3 4-7 4-7 8-11 8-11 12-15 12-15
            3 | -n 3 --map-by node:PE=1                      | 0-1 2-3 4-5
            3 | -n 3 --map-by socket:PE=2                    | 0-3 8-11 4-7
            3 | -n 3 --cpus-per-proc 2                       | 0-3 4-7 8-11
            3 | -n 3 --use-hwthread-cpus --map-by slot:PE=3  | 0-2 3-5 6-8
            2 | -n 2 --use-hwthread-cpus                     | 0 1
            3 | -n 3 --use-hwthread-cpus                     | 0-3 4-7 8-11
            3 | -n 3 --use-hwthread-cpus --bind-to core      | 0-1 4-5 8-9
            3 | -n 3 --use-hwthread-cpus --map-by socket     | 0-7 8-15 0-7
            9 | -n 9 --bind-to core:overload-allowed         | 0-1 4-5 8-9 12-13 2-3 6-7 10-11 14-15 0-1
            """)
    void recordedFromOpenMpi4(int ranks, String line, String cpus) {
        assertThat(cpus(FOUR_NUMA_NODES, ranks, "", "--mca dialect ompi " + line))
                .isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | -n 3                                     | 0-1 2-3 4-5
            3 | -n 3 --oversubscribe                     | - - -
            3 | -n 3 --map-by :OVERSUBSCRIBE             | - - -
            2 | -n 2 --map-by slot                       | 0-1 2-3
            5 | -n 5 --map-by node                       | 0-3 0-3 4-7 4-7 8-11
            5 | -n 5 --map-by socket                     | 0-7 0-7 0-7 8-15 8-15
            5 | -n 5 --map-by numa                       | 0-3 0-3 4-7 8-11 12-15
            3 | -n 3 --map-by hwthread                   | 0 1 2
            5 | -n 5 --bind-to core                      | 0-1 2-3 4-5 6-7 8-9
            2 | -n 2 --bind-to socket                    | 0-7 8-15
            3 | -n 3 --bind-to numa                      | 0-3 4-7 8-11
            5 | -n 5 --map-by slot --bind-to socket      | 0-7 0-7 0-7 0-7 8-15
            5 | -n 5 --map-by socket --bind-to core      | 0-1 2-3 4-5 8-9 10-11
            5 | -n 5 --map-by socket --bind-to numa      | 0-3 0-3 4-7 8-11 8-11
            4 | --map-by ppr:2:socket                    | 0-7 0-7 8-15 8-15
            3 | -N 3                                     | 0-3 0-3 4-7
            3 | -n 3 --map-by socket:PE=2                | 0-3 4-7 8-11
            3 | -n 3 --use-hwthread-cpus                 | 0 1 2
            3 | -n 3 --use-hwthread-cpus --bind-to core  | 0-1 2-3 4-5
            3 | -n 3 --map-by slot:HWTCPUS               | 0-3 0-3 0-3
            3 | -n 3 --map-by pe-list=5,2,1:ordered      | 10-11 4-5 2-3
            2 | -n 2 --cpu-set 1,2,5 --use-hwthread-cpus | 1-2,5 1-2,5
            """)
    void recordedFromOpenMpi5(int ranks, String line, String cpus) {
        assertThat(cpus(FOUR_NUMA_NODES, ranks, "", "--mca dialect ompi --mca dialect_ompi_version 5 " + line))
                .isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            8 | ''                                  | - - - - - - - -
            8 | -map-by core                        | - - - - - - - -
            6 | -bind-to core:3                     | 0-5 6-11 0-1,12-15 2-7 8-13 0-3,14-15
            6 | -bind-to hwthread -map-by socket    | 0 8 1 9 2 10
            6 | -map-by socket -bind-to core        | 0-1 8-9 2-3 10-11 4-5 12-13
            3 | -bind-to socket                     | 0-7 8-15 0-7
            6 | -bind-to socket -map-by core        | 0-7 0-7 0-7 0-7 8-15 8-15
            6 | -bind-to numa -map-by socket        | 0-3 8-11 4-7 12-15 0-3 8-11
            6 | -bind-to core:2 -map-by socket      | 0-3 8-11 4-7 12-15 0-3 8-11
            6 | -bind-to hwthread -map-by core      | 0 2 4 6 8 10
            6 | -bind-to core -map-by core:2        | 0-1 4-5 8-9 12-13 2-3 6-7
            6 | -bind-to core -map-by hwthread      | 0-1 0-1 2-3 2-3 4-5 4-5
            6 | -bind-to hwthread:2 -map-by core:2  | 0-1 4-5 8-9 12-13 2-3 6-7
            3 | -bind-to numa:2                     | 0-7 8-15 0-7
            3 | -bind-to user:1,0                   | 1 0 -
            3 | -bind-to rr                         | 0 1 2
            """)
    void recordedFromHydra(int ranks, String line, String cpus) {
        assertThat(cpus(FOUR_NUMA_NODES, ranks, "", "--mca dialect hydra " + line))
                .isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1  | ''                                                 | 0-15
            3  | ''                                                 | 0-3 4-7 8-15
            5  | ''                                                 | 0-3 4-5 6-7 8-11 12-15
            7  | ''                                                 | 0-1 2-3 4-5 6-7 8-11 12-13 14-15
            9  | ''                                                 | 0-1 2-3 4-5 6 7 8-9 10-11 12-13 14-15
            12 | ''                                                 | 0-1 2-3 4 5 6 7 8-9 10-11 12 13 14 15
            2  | I_MPI_PIN=0 I_MPI_PIN_DOMAIN=core                  | - -
            3  | I_MPI_PIN_DOMAIN=core                              | 0-1 2-3 8-9
            9  | I_MPI_PIN_DOMAIN=core                              | 0-1 2-3 4-5 6-7 8-9 10-11 12-13 14-15 0-1
            4  | I_MPI_PIN_DOMAIN=numa                              | 0-7 8-15 0-7 8-15
            4  | I_MPI_PIN_DOMAIN=3                                 | 0-2 3-5 8-10 11-13
            4  | I_MPI_PIN_DOMAIN=omp OMP_NUM_THREADS=2             | 0-1 2-3 8-9 10-11
            4  | I_MPI_PIN_DOMAIN=omp:compact OMP_NUM_THREADS=2     | 0-1 2-3 4-5 6-7
            4  | I_MPI_PIN_DOMAIN=2 I_MPI_PIN_ORDER=compact         | 0-1 2-3 4-5 6-7
            4  | I_MPI_PIN_DOMAIN=2 I_MPI_PIN_ORDER=spread          | 0-1 4-5 8-9 12-13
            4  | I_MPI_PIN_ORDER=scatter                            | 0-3 8-11 4-7 12-15
            3  | I_MPI_PIN_PROCESSOR_LIST=4-7 I_MPI_PIN_DOMAIN=2    | 4-5 6-7 4-5
            2  | I_MPI_PIN_PROCESSOR_LIST=4-7 I_MPI_PIN_DOMAIN=auto | 4-5 6-7
            2  | I_MPI_PIN_PROCESSOR_EXCLUDE_LIST=0-1               | 2-7 8-15
            """)
    void recordedFromIntel(int ranks, String variables, String cpus) {
        assertThat(cpus(TWO_SOCKETS, ranks, variables, "--mca dialect intel")).isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | ''                      | --mca dialect pals                                   | 0 1
            2 | ''                      | --mca dialect pals -d 3                              | 0-2 3-5
            2 | PALS_DEPTH=4            | --mca dialect pals --cpu-bind depth --depth 2        | 0-1 2-3
            2 | ''                      | --mca dialect pals --cpu-bind core                   | 0,8 1,9
            3 | ''                      | --mca dialect pals -d 8 --cpu-bind=verbose,numa      | 0-3,8-11 4-7,12-15 0-3,8-11
            2 | ''                      | --mca dialect pals --cpu-bind mask:0x3,0xF0          | 0-1 4-7
            3 | ''                      | --mca dialect intel -binding map=5,-1                | 5 - 5
            2 | ''                      | --mca dialect intel -binding 'domain=2;cell=core'    | 0-1,8-9 4-5,12-13
            2 | I_MPI_PIN_DOMAIN=omp    | --mca dialect intel -genv OMP_NUM_THREADS 2          | 0,8 4,12
            2 | I_MPI_PIN_DOMAIN=[3,f0] | --mca dialect intel                                  | 0-1 4-7
            2 | I_MPI_PIN_DOMAIN=core   | --mca dialect intel -genv I_MPI_PIN off              | - -
            2 | ''                      | --mca dialect ompi --cpu-set 1-2 --bind-to core      | 1,9 2,10
            2 | ''                      | --mca dialect ompi --bind-to hwt:REPORT              | 0 8
            """)
    void followsTheManuals(int ranks, String variables, String line, String cpus) {
        assertThat(cpus(SIBLINGS_APART, ranks, variables, line)).isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            8 | ''                                         | --mca hwloc_base_binding_policy none        | - - - - - - - -
            8 | OMPI_MCA_hwloc_base_binding_policy=none    | ''                                          | - - - - - - - -
            2 | PRTE_MCA_hwloc_default_binding_policy=core | ''                                          | 0-1 2-3
            8 | I_MPI_PIN=0                                | ''                                          | - - - - - - - -
            2 | I_MPI_PIN=0                                | --bind-to core                              | 0-1 2-3
            2 | ''                                         | -genv I_MPI_PIN_PROCESSOR_LIST 5-9          | 5 6
            2 | HYDRA_BINDING=core HYDRA_MAPPING=socket    | ''                                          | 0-1 8-9
            2 | PALS_DEPTH=3 PALS_CPU_BIND=depth           | ''                                          | 0-2 3-5
            2 | PALS_DEPTH=1                               | ''                                          | - -
            2 | ''                                         | --depth 8 --cpu-bind list:0-3,9:4           | 0-3,9 4
            2 | ''                                         | -bind-to user:1+3x2                         | 1,3 1,3
            2 | ''                                         | -binding core:2                             | 0-3 4-7
            2 | ''                                         | --cpu-list 1-2                              | 2-5 2-5
            2 | ''                                         | --cpu-list 2,1 --bind-to cpu-list:ordered   | 4-5 2-3
            2 | ''                                         | -bind-to-socket -bysocket                   | 0-7 8-15
            """)
    void countsWithNoDialect(int ranks, String variables, String line, String cpus) {
        assertThat(cpus(TWO_SOCKETS, ranks, variables, line)).isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                  | --mca dialect ompi --bind-to l3cache               | shows no L3 cache
            ''                                  | --mca dialect hydra -bind-to gpu0                  | no device 'gpu0'
            ''                                  | --mca dialect hydra -bind-to l4cache               | no other caches
            ''                                  | --mca dialect hydra -bind-to core -map-by ib0      | Give -bind-to ib0
            ''                                  | -membind nexttouch                                 | strict, preferred
            ''                                  | --mem-bind near                                    | no binding of memory
            ''                                  | --mca hwloc_base_mem_alloc_policy near             | local_only
            I_MPI_BIND_NUMA=0,1                 | ''                                                 | --bind-memory
            ''                                  | --cpu-bind list:0                                  | too few entries for 2 ranks
            ''                                  | --mca dialect pals --cpu-bind cores                | is no binding
            ''                                  | --cpu-set 8                                        | no core 8 among the 8 cores
            ''                                  | --bind-to user:0,16                                | only CPUs 0-15
            I_MPI_PIN=maybe                     | ''                                                 | neither on nor off
            I_MPI_PIN_DOMAIN=cache4             | ''                                                 | cache3, cache
            I_MPI_PIN_SHIFT=2                   | ''                                                 | user:LIST
            I_MPI_PIN=0 HYDRA_BINDING=core      | ''                                                 | contradicts
            ''                                  | -env I_MPI_PIN_PROCESSOR_LIST 0 a : -env I_MPI_PIN_PROCESSOR_LIST 1 | differs between
            """)
    void refuses(String variables, String line, String reason) {
        assertThatThrownBy(() -> cpus(TWO_SOCKETS, 2, variables, line))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                       | --mca dialect ompi -n 3 --map-by L3                        | 0-1 2-3 4-5
            ''                       | --mca dialect ompi -n 3 --bind-to l3                       | 0-1 4-5 8-9
            ''                       | --mca dialect ompi -n 3 --map-by socket --bind-to l3cache  | 0-1 8-9 2-3
            ''                       | --mca dialect ompi -n 3 --map-by l3cache --bind-to core    | 0 2 4
            ''                       | --mca dialect ompi --mca dialect_ompi_version 5 -n 3 --bind-to l3cache | 0-1 2-3 4-5
            ''                       | --mca dialect ompi --mca dialect_ompi_version 5 -n 3 --map-by socket:span --bind-to core | 0 8 1
            ''                       | -n 3 --map-by dist --mca rmaps_dist_device mlx5_1 --bind-to core | 12 13 14
            ''                       | --mca dialect ompi -n 3 --map-by dist:span --mca rmaps_dist_device mlx5_1 | 12-15 12-15 12-15
            ''                       | --mca dialect hydra -bind-to l3ucache:2                    | 0-3 4-7 8-11
            ''                       | --mca dialect hydra -bind-to core -map-by l3cache          | 0 2 4
            ''                       | --mca dialect hydra -bind-to ib -map-by ib                 | 4-7 12-15 4-7
            ''                       | --mca dialect hydra -bind-to pci:0000:c1:00.0              | 12-15 12-15 12-15
            HYDRA_BINDING=eth        | ''                                                         | 0-3 0-3 0-3
            I_MPI_PIN_DOMAIN=cache3  | ''                                                         | 0-1 2-3 8-9
            """)
    void bindsToCachesAndDevices(String variables, String line, String cpus) {
        assertThat(cpus(Machines.CHIPLETS, 3, variables, line)).isEqualTo(cpus);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mem-bind local                              | --bind-memory strict
            --mem-bind list:0,2:1,3                       | --bind-memory strict:0,2/1,3
            -membind interleave:0,1                       | --bind-memory interleave:0,1
            --mca hwloc_base_mem_alloc_policy local_only  | --bind-memory strict
            """)
    void bindsMemory(String line, String own) {
        assertThat(new TypedLine(folder).translate(line + " p")).contains(own + " ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--bind-to none", "--mca hwloc_base_binding_policy none"})
    void anOverriddenVariableDoesNotMakeTheLibraryBind(String option) {
        TypedLine typed = new TypedLine(folder).variables("OMPI_MCA_hwloc_base_binding_policy=core");
        assertThat(typed.translate(option + " p")).contains("--bind-to none", "-x OMPI_MCA_orte_bound_at_launch=1");
        assertThat(typed.translate("p")).isEqualTo("--bind-to core p");
    }
}
