package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.TextFile;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binder;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.Drawing;
import dev.muster.server.node.Sysfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From recorded sysfs trees to each rank's CPUs. */
class BindingTest {
    @TempDir
    Path sysfs;

    private Topology recorded(String name, int... allowed) throws IOException {
        for (TextFile.Line line : TextFile.read("recording", "src/test/resources/sysfs/" + name + ".txt")) {
            String[] fileAndContent = line.text().split(":", 2);
            Path file = sysfs.resolve(fileAndContent[0]);
            Files.createDirectories(file.getParent());
            Files.writeString(file, fileAndContent[1] + "\n");
        }
        BitSet cpus = new BitSet();
        (allowed.length == 0 ? IntStream.range(0, 8) : IntStream.of(allowed)).forEach(cpus::set);
        return Sysfs.read(sysfs.toString(), cpus);
    }

    private static Binding options(String options) {
        List<Bytes> words = Stream.of((options + " program").strip().split(" ", -1))
                .map(Bytes::utf8)
                .toList();
        return PlacementOptions.request(JobLine.parse("run", List.of(), words).lines())
                .binding();
    }

    private static String bind(Topology machine, int ranks, String options) {
        return Binder.bind(options(options), machine, Ranges.below(ranks).toArray(), Map.of(), Ranges.NONE).stream()
                .map(cpus -> cpus.isEmpty() ? "-" : cpus.toString())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            smt         | 4 | ''                                               | 0-1 2-3 4-5 6-7
            smt         | 3 | ''                                               | - - -
            smt         | 8 | ''                                               | - - - - - - - -
            smt         | 4 | --bind-to none                                   | - - - -
            smt         | 4 | --map-by socket                                  | 0-1 4-5 2-3 6-7
            smt         | 2 | --map-by socket                                  | - -
            smt         | 2 | --bind-to core                                   | 0-1 2-3
            smt         | 3 | --bind-to hwthread                               | 0 1 2
            smt         | 5 | --map-by core --bind-to hwthread                 | 0 2 4 6 1
            smt         | 3 | --bind-to socket                                 | 0-3 0-3 4-7
            smt         | 6 | --map-by package --bind-to package               | 0-3 4-7 0-3 4-7 0-3 4-7
            smt         | 2 | --map-by slot:PE=2                               | 0-3 4-7
            smt         | 2 | --map-by hwthread:PE=3                           | 0-2 3-5
            smt         | 5 | --bind-to core:overload-allowed                  | 0-1 2-3 4-5 6-7 0-1
            two-sockets | 3 | --map-by numa --bind-to core                     | 0 2 4
            two-sockets | 3 | --map-by numa --bind-to numa                     | 0-1 2-3 4-5
            two-sockets | 2 | --map-by socket --bind-to numa                   | 0-1 4-5
            two-sockets | 4 | --map-by socket:PE=2                             | 0-1 4-5 2-3 6-7
            two-sockets | 2 | --map-by core:PE=3                               | 0-2 3-5
            two-sockets | 4 | --map-by ppr:2:socket --bind-to core             | 0 1 4 5
            two-sockets | 3 | --map-by ppr:2:socket --bind-to core:2           | 0-1 2-3 4-5
            two-sockets | 4 | --map-by socket --rank-by core --bind-to core    | 0 1 4 5
            two-sockets | 6 | --map-by core --rank-by socket --bind-to core    | 0 4 1 5 2 3
            """)
    void bindsOnAWholeMachine(String machine, int ranks, String options, String cpus) throws IOException {
        assertThat(bind(recorded(machine), ranks, options)).isEqualTo(cpus);
    }

    @Test
    void staysWithinWhatIsAllowed() throws IOException {
        Topology machine = recorded("smt", 1, 2, 3, 6);
        assertThat(bind(machine, 3, "")).isEqualTo("1 2-3 6");
        assertThat(bind(machine, 2, "--map-by socket --bind-to socket")).isEqualTo("1-3 6");
        assertThat(bind(machine, 3, "--map-by socket --bind-to core")).isEqualTo("1 6 2-3");
        assertThat(Drawing.of(machine, Ranges.of(2, 3))).isEqualTo("[./BB][.]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | ''  | --bind-to share                            | 4-5 6 7
            2 | ''  | --bind-to core:2:across=socket             | 4-5 6-7
            2 | ''  | --bind-to user:0-4,7 --cpu-set ^os:1       | 4 7
            2 | ''  | --bind-to none --cpu-set 1-2               | 4-5 4-5
            2 | 1   | --bind-to core:if-fits                     | 4 5
            5 | 1   | --bind-to core:if-fits                     | - - - - -
            2 | 4   | --bind-to share:if-fits:overload-allowed   | 1 5-7
            5 | 4   | --bind-to share:if-fits:overload-allowed   | - - - - -
            1 | 4   | --bind-to user:4:if-fits                   | -
            """)
    void dealsWhatUnevenSocketsAndOtherJobsLeave(int ranks, String held, String options, String cpus) {
        Topology machine = Topology.uniform(2, 4, 1).without(Ranges.of(0, 2, 3));
        Ranges taken = held.isEmpty() ? Ranges.NONE : Ranges.of(Integer.parseInt(held));
        assertThat(Binder.bind(options(options), machine, Ranges.below(ranks).toArray(), Map.of(), taken))
                .map(own -> own.isEmpty() ? "-" : own.toString())
                .containsExactly(cpus.split(" ", -1));
    }

    @Test
    void siblingsNeedNotBeNeighbours() {
        List<Topology.Cpu> cpus = IntStream.range(0, 8)
                .mapToObj(id -> new Topology.Cpu(id, id % 4, id % 2, id % 2))
                .toList();
        assertThat(bind(new Topology(cpus), 4, "")).isEqualTo("0,4 2,6 1,5 3,7");
    }

    @Test
    void aCpuThatIsInNoNumaNodeIsPassedOverOnlyWhereThoseAreNamed() {
        Topology machine = new Topology(IntStream.range(0, 4)
                .mapToObj(id -> new Topology.Cpu(id, id, id < 2 ? Topology.NO_NUMA_NODE : 1, id / 2))
                .toList());
        assertThat(bind(machine, 2, "--bind-to numa")).isEqualTo("2-3 2-3");
        assertThat(bind(machine, 2, "--bind-to core --rank-by numa")).isEqualTo("2 3");
        assertThat(bind(machine, 4, "--bind-to core")).isEqualTo("0 1 2 3");
    }

    @Test
    void withoutSysfsEachCpuIsACore() {
        assertThat(bind(Sysfs.read(sysfs.toString(), BitSet.valueOf(new long[] {0b1010})), 2, ""))
                .isEqualTo("1 3");
    }

    @Test
    void refusesWhatDoesNotFit() throws IOException {
        Topology machine = recorded("two-sockets");
        assertThatThrownBy(() -> bind(machine, 9, "--bind-to core"))
                .hasMessageContainingAll("9 ranks", "8 cores", "overload-allowed");
        assertThatThrownBy(() -> bind(machine, 1, "--map-by socket:PE=5"))
                .hasMessageContainingAll("5 cores", "2 sockets");
        assertThatThrownBy(() -> bind(machine, 2, "--map-by ppr:2:socket --bind-to core:3"))
                .hasMessageContainingAll("3 cores each do not fit", "2 sockets");
        assertThatThrownBy(() -> options("--bind-to user:0x99999,1x99999")).hasMessageContaining("at most 100000");
        assertThatThrownBy(() -> Binder.bind(
                        Binding.DEFAULT, machine, new int[] {0}, Map.of(0, CpuSlots.parse("2:0")), Ranges.NONE))
                .hasMessageContainingAll("slot=2:0", "2 sockets and 8 cores");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0-1 | 0-3", "1:0 | 4-5", "1:* | 4-7", "0:1;1:0-1 | 2-7", "0,3 | 0-1,6-7", "*:1 | 2-3,6-7"})
    void aRankfileCountsSocketsAndCores(String slots, String cpus) throws IOException {
        assertThat(Binder.bind(
                        Binding.DEFAULT,
                        recorded("smt"),
                        new int[] {3, 7},
                        Map.of(7, CpuSlots.parse(slots)),
                        Ranges.NONE))
                .hasToString("[, " + cpus + "]");
    }

    @Property(seed = "1", tries = 300)
    void ranksBoundToCoresShareNoneAndStayInside(
            @ForAll @Size(min = 1) Set<@IntRange(max = 31) Integer> allowed,
            @ForAll("coresOrLarger") Level spread,
            @ForAll @IntRange(min = 1, max = 16) int wanted) {
        Topology machine = new Topology(allowed.stream()
                .map(id -> new Topology.Cpu(id, id % 16, id % 16 / 4, id % 16 / 8))
                .toList());
        int ranks = Math.min(wanted, machine.count(Level.CORE));
        Binding binding = options("--bind-to core --map-by " + spread);
        List<Ranges> bound = Binder.bind(binding, machine, Ranges.below(ranks).toArray(), Map.of(), Ranges.NONE);
        assertThat(bound)
                .hasSize(ranks)
                .doesNotHaveDuplicates()
                .isSubsetOf(
                        machine.parts(Level.CORE).stream().map(Topology::cpus).toList());
    }

    @Provide
    Arbitrary<Level> coresOrLarger() {
        return Arbitraries.of(Level.CORE, Level.NUMA, Level.PACKAGE, Level.NODE);
    }
}
