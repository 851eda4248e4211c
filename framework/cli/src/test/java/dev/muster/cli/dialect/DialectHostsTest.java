package dev.muster.cli.dialect;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.ras.HostSyntax;
import dev.muster.ras.Ras;
import dev.muster.ras.hosts.HostsRas;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.ppr.PprRmaps;
import dev.muster.rmaps.rankfile.RankfileRmaps;
import dev.muster.rmaps.roundrobin.RoundRobinRmaps;
import dev.muster.rmaps.seq.SeqRmaps;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a launcher's line to the host of each rank. Each host has two cores, and the PBS allocation is a, a, a, b. */
class DialectHostsTest {
    @TempDir
    Path folder;

    private TypedLine typed(String variables) {
        return new TypedLine(folder)
                .file("bare", "a\nb\nc\n")
                .file("counts", "a:2\nb:1\n")
                .file("adjacent", "a\na\na\nb\n")
                .file("mixed", "a:3\nb\na:1\nc:2\n")
                .file("here", "head\na\nb\n")
                .file("slots", "a slots=2\nb slots=1\nc slots=3\n")
                .file("ranks", "rank 0=b slot=0\nrank 1=a slot=1\n")
                .variables(variables.replace("@", "$DIR/").replace("IN_PBS", "PBS_NODEFILE=nodes"));
    }

    private Plan plan(String dialect, String variables, String arguments) {
        JobLine line = typed(variables)
                .read("--mca dialect '" + dialect + "' " + arguments.replace("@", "$DIR/") + " p")
                .line();
        TestNode node = new TestNode(0, new VirtualLoop());
        Syntax.uses(line.lines(), "mca").forEach(use -> node.withParameter(use.getValue(0), use.getValue(1)));
        Ras pbs = (_, _) -> variables.contains("IN_PBS") ? HostSyntax.parseOption("a:1,a:1,a:1,b:1") : List.of();
        return new Planner(
                        node,
                        List.of(pbs, new HostsRas()),
                        List.of(new RoundRobinRmaps(), new PprRmaps(), new SeqRmaps(), new RankfileRmaps()),
                        PlacementOptions.request(line.lines()),
                        "localhost"::equals)
                .plan(_ -> Topology.uniform(1, 2, 1));
    }

    private String hosts(String dialect, String variables, String arguments) {
        Plan plan = plan(dialect, variables, arguments);
        return IntStream.range(0, plan.map().size())
                .mapToObj(rank -> plan.hosts().get(plan.map().nodeOf(rank)).name())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                           | ''                                       | head
            ''                           | -ppn 3                                   | head head head
            ''                           | -f @bare                                 | a b c
            ''                           | -f @counts -n 7                          | a a b a a b a
            ''                           | -f @mixed -n 9                           | a a a b a c c a a
            ''                           | -f @mixed -ppn 2 -n 9                    | a a b b a a c c a
            ''                           | -f @adjacent -ppn 2 -n 5                 | a a b b a
            ''                           | -hosts a,b,a -n 7                        | a b a a b a a
            ''                           | -f @counts -n 4 p :                      | a a b a a b a
            ''                           | -f @mixed -order-nodes ascending -n 9    | b a c c a a a b a
            ''                           | -f @mixed -order-nodes descending -n 9   | a a a c c b a a a
            ''                           | -f @here -skip-launch-node -n 4          | a b a b
            ''                           | -hosts a:0,b -n 2                        | b b
            HYDRA_HOST_FILE=@bare        | -n 4                                     | a b c a
            HYDRA_HOST_FILE=@bare        | -hosts b                                 | b
            IN_PBS                       | -n 6                                     | a a a b a a
            IN_PBS                       | -ppn 1                                   | a b
            IN_PBS HYDRA_HOST_FILE=@counts | ''                                     | a a b
            """)
    void hydra(String variables, String arguments, String expected) {
        assertThat(hosts("hydra", variables, arguments)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                            | ''                                     | head head
            ''                            | -f @counts -n 7                        | a a b b a a b
            ''                            | -f @adjacent -n 5                      | a a b b a
            ''                            | -hosts a,a,b -n 6                      | a a a a b b
            ''                            | -machinefile @mixed -n 9               | a a a b a c c a a
            ''                            | -machinefile @counts -ppn 1 -n 5       | a a b a a
            ''                            | -machinefile @counts -rr -n 4          | a b a b
            ''                            | -f @bare -grr 3 -n 7                   | a a a b b b c
            ''                            | -f @bare -hosts b -n 2                 | b b
            ''                            | -hosts b -f @bare -n 2                 | a a
            ''                            | -f @bare -n 1 p : -n 3                 | a b c a
            ''                            | -f @bare -ppn 2 -n 1 p : -n 4          | a a b b c
            ''                            | -n 2 -host b p : -n 3 -host a          | b b a a a
            ''                            | -genv I_MPI_PERHOST 1 -f @bare         | a b c
            I_MPI_PERHOST=all             | -f @counts                             | a a b b
            I_MPI_PERHOST=1               | -f @counts -perhost 2                  | a a b b
            I_MPI_HYDRA_HOST_FILE=@counts | -n 5                                   | a a b b a
            I_MPI_HYDRA_HOSTS_GROUP=n[1-2] | -n 3                                  | n1 n1 n2
            IN_PBS                        | -ppn 1 -n 4                            | a a a b
            IN_PBS I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0 | -ppn 1 -n 4             | a b a b
            """)
    void intel(String variables, String arguments, String expected) {
        assertThat(hosts("intel", variables, arguments)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                    | -H a,b,a                                 | a a b
            ''                                    | -H a:*                                   | a a
            ''                                    | --hostfile @slots -H c:2,a               | c c a
            ''                                    | --hostfile @slots --bynode -c 4          | a b c a
            ''                                    | --hostfile @slots --ppr 1:node           | a b c
            ''                                    | --hostfile @slots --map-by socket:span -n 4 | a a b c
            MUSTER_MCA_dialect_ompi_version=5     | --hostfile @slots --map-by socket:span -n 4 | a b c a
            ''                                    | --map-by seq:file=@adjacent              | a a a b
            ''                                    | -n 3 --map-by :OVERSUBSCRIBE             | head head head
            OMPI_MCA_rmaps_base_oversubscribe=1   | -n 3                                     | head head head
            OMPI_MCA_orte_set_default_slots=3     | --hostfile @bare -n 4                    | a a a b
            OMPI_MCA_orte_set_default_slots=sockets | --hostfile @bare                       | a b c
            OMPI_MCA_orte_rankfile=@ranks         | -H a,b                                   | b a
            OMPI_MCA_orte_default_dash_host=b,c   | ''                                       | b c
            OMPI_MCA_rmaps_base_mapping_policy=node | --hostfile @slots -n 2 --map-by slot   | a a
            PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe | -H a --map-by node -n 2   | a a
            """)
    void openMpi(String variables, String arguments, String expected) {
        assertThat(hosts("ompi", variables, arguments)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IN_PBS                                  | ''                | a
            IN_PBS                                  | -n 4 --ppn 2      | a a b b
            PALS_HOSTFILE=@bare PALS_NRANKS=4       | ''                | a b c a
            PALS_HOSTFILE=@bare PALS_HOSTLIST=c,b   | --ppn 1           | c b
            PALS_PPN=2                              | --hosts a,b -n 3  | a a b
            """)
    void pals(String variables, String arguments, String expected) {
        assertThat(hosts("pals", variables, arguments)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            I_MPI_HYDRA_HOST_FILE=@bare I_MPI_PERHOST=1 | -n 4                                   | a b c a
            OMPI_MCA_rmaps_base_mapping_policy=node     | -f @slots -n 2                         | a b
            I_MPI_PERHOST=1                             | -f @slots --map-by slot -n 2           | a a
            ''                                          | -f @slots -pernode                     | a b c
            ''                                          | -f @slots -bynode --map-by node:PE=1 -n 2 | a b
            ''                                          | -hostlist a,b -perhost 2               | a a b b
            ''                                          | -H a:2,b --map-by core:cycle -n 4      | a a b a
            """)
    void noDialect(String variables, String arguments, String expected) {
        assertThat(hosts("", variables, arguments)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ompi  | ''                            | -n 3                     | too few slots
            ompi  | ''                            | -H a,b -n 3              | too few slots
            ompi  | ''                            | --display cpus           | cannot display 'cpus'
            ompi  | OMPI_MCA_rmaps_dist_device=x  | ''                       | DEVICE=x goes only with --map-by dist
            ompi  | OMPI_MCA_rmaps_other=x        | ''                       | OMPI_MCA_rmaps_other
            hydra | ''                            | -rmk flux                | not a resource manager
            hydra | ''                            | -order-nodes up          | ascending or descending
            intel | I_MPI_PERHOST=many            | ''                       | I_MPI_PERHOST=many
            ''    | I_MPI_PERHOST=1 PALS_PPN=2    | ''                       | contradicts
            ''    | ''                            | --map-by cycle:sideways  | may follow cycle
            ''    | ''                            | --map-by cycle=0         | cycle=N
            ''    | ''                            | -H a:1 --map-by cycle -n 2 --nooversubscribe | too few slots
            """)
    void refuses(String dialect, String variables, String arguments, String problem) {
        assertThatThrownBy(() -> plan(dialect, variables, arguments))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:2 binding=user:1,0            | 1 0
            a:3 BINDING = map = 1,0         | 1 0 1
            a:3 user=me binding=core        | 0 1 0
            a:1 binding=core:2              | 0-1
            a:2 binding=domain=socket       | 0-1 0-1
            """)
    void aHostsOwnBindingHolds(String entry, String cpus) {
        typed("").file("own", entry + " ifhn=a-ib\nb:1\n");
        Plan plan = plan("hydra", "", "-f @own");
        assertThat(plan.cpusOn(0, Topology.uniform(1, 2, 1), Ranges.NONE))
                .map(Ranges::toString)
                .containsExactly(cpus.split(" ", -1));
        assertThat(plan.cpusOn(1, Topology.uniform(1, 2, 1), Ranges.NONE)).containsExactly(Ranges.NONE);
        assertThat(plan.hosts()).extracting(Destination::interfaceName).containsExactly("a-ib", "");
    }

    @Test
    void openMpiLeavesAnOversubscribedHostUnbound() {
        typed("").file("own", "a slots=1\nb slots=3\n");
        Plan plan = plan("ompi", "", "--hostfile @own -N 2 --oversubscribe");
        Topology machine = Topology.uniform(2, 2, 1);
        assertThat(plan.cpusOn(0, machine, Ranges.NONE)).containsOnly(Ranges.NONE);
        assertThat(plan.cpusOn(1, machine, Ranges.NONE)).containsExactly(Ranges.of(0, 1), Ranges.of(2, 3));
    }

    @Test
    void aSnapshotKeepsTheBytesOfAPath() throws IOException {
        Bytes cwd = Bytes.utf8(folder + "/").concat(Bytes.latin1("\u00e9"));
        String name = FileNames.decode(cwd.toArray());
        Files.createDirectory(FileNames.path(name));
        Files.writeString(FileNames.path(name + "/h\udcff"), "a:2\n");
        JobLine typed = JobLine.parse(
                "run",
                List.of(),
                Stream.of("-f", "h\u00ff", "--map-by", "rankfile:file=r\u00ff", "p")
                        .map(Bytes::latin1)
                        .toList());
        PlacementRequest stored = PlacementOptions.request(
                StoredJob.of(typed, cwd, new Environment(), List.of()).line().lines());
        assertThat(stored.policy().file()).contains(name + "/r\udcff");
        assertThat(HostSyntax.readFile(
                        "hostfile", requireNonNull(stored.programs().getFirst().hostfile())))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            I_MPI_HYDRA_RMK=pbs         | p                    | p
            IN_PBS I_MPI_HYDRA_RMK=pbs  | p                    | p
            IN_PBS                      | -rmk user p          | --mca ras hosts p
            OMPI_MCA_ras=^tm,alps       | p                    | --mca ras ^pbs p
            ''                          | --display-map p      | --mca rmaps_base_display_map 1 p
            """)
    void translates(String variables, String arguments, String expected) {
        assertThat(typed(variables).translate(arguments)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4 | -H a,head,b                                | head a b
            4 | -H a:2,localhost:1 -n 2                    | localhost a
            4 | -H a,head --map-by seq:SPAN                | a head
            4 | -H a,head --mca rmaps_base_local_first 0   | a head
            5 | -H a,head,b                                | a head b
            5 | --default-hostfile @second -n 3            | head head a
            """)
    void openMpiFillsItsOwnMachineFirst(int version, String arguments, String expected) {
        new TypedLine(folder).file("second", "a\nhead\n");
        assertThat(hosts("ompi", "", "--mca dialect_ompi_version " + version + " " + arguments))
                .isEqualTo(expected);
    }

    @Test
    void theParameterThatOversubscribesAlsoLetsBoundRanksShare() {
        Plan plan = plan("ompi", "OMPI_MCA_rmaps_base_oversubscribe=1", "--bind-to core -n 3");
        assertThat(plan.cpusOn(0, Topology.uniform(1, 2, 1), Ranges.of(new int[0])))
                .hasToString("[0, 1, 0]");
    }

    @Test
    void intelKeepsTheCountsOfAListForSeveralPrograms() {
        assertThat(hosts("intel", "", "-hosts a:1,b:2 -n 2 p : -n 2")).isEqualTo("a b b a");
    }
}
