package dev.muster.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms that kernels have given these files. */
class SysfsTest {
    private static final String SYSTEM = "sys/devices/system/";

    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    private void writeCpu(int cpu, String file, String text) throws IOException {
        write(SYSTEM + "cpu/cpu" + cpu + "/topology/" + file, text);
    }

    private String parts(Level level, int... allowed) {
        BitSet cpus = new BitSet();
        for (int cpu : allowed) {
            cpus.set(cpu);
        }
        return Sysfs.read(root.resolve(SYSTEM).toString(), cpus).parts(level).stream()
                .map(Topology::cpus)
                .map(Object::toString)
                .collect(Collectors.joining(" "));
    }

    @Test
    void aNulMayFollowAList() throws IOException {
        write(SYSTEM + "node/online", "0,2\n\0");
        write(SYSTEM + "node/node0/cpulist", "0,2\n\0");
        write(SYSTEM + "node/node2/cpulist", "1,3\n\0");
        assertThat(parts(Level.NUMA, 0, 1, 2, 3)).isEqualTo("0,2 1,3");
    }

    @ParameterizedTest
    @CsvSource({"thread_siblings, core_siblings", "core_cpus, package_cpus"})
    void masksServeWhereThereAreNoLists(String ofCore, String ofSocket) throws IOException {
        writeCpu(0, ofCore, "1,00000001\n");
        writeCpu(0, ofSocket, "00000001,00000003\n");
        writeCpu(4, ofSocket, "00000000,000000f0\n");
        write(SYSTEM + "node/node0/cpumap", "1,00000003\n");
        write(SYSTEM + "node/node12/cpumap", "0,000000f0\n");
        assertThat(parts(Level.CORE, 0, 1, 4, 32)).isEqualTo("0,32 1 4");
        assertThat(parts(Level.PACKAGE, 0, 1, 4, 32)).isEqualTo("0-1,32 4");
        assertThat(parts(Level.NUMA, 0, 1, 4, 32)).isEqualTo("0-1,32 4");
    }

    @Test
    void aCpuThatIsInTwoNumaNodesStaysInTheFirst() throws IOException {
        write(SYSTEM + "node/node0/cpulist", "0-1");
        write(SYSTEM + "node/node1/cpulist", "0-1");
        write(SYSTEM + "node/node2/cpulist", "\n");
        assertThat(parts(Level.NUMA, 0, 1)).isEqualTo("0-1");
    }

    @Test
    void theCpusOfAnOfflineNumaNodeAreInNone() throws IOException {
        write(SYSTEM + "node/online", "1");
        write(SYSTEM + "node/node1/cpulist", "1,3");
        assertThat(parts(Level.NUMA, 1, 2, 3, 4)).isEqualTo("1,3");
        assertThat(parts(Level.CORE, 1, 2, 3, 4)).isEqualTo("2 4 1 3");
        assertThat(parts(Level.NUMA, 2, 4)).isEqualTo("2,4");
    }

    @ParameterizedTest
    @CsvSource({"21, 0 1", "23, 0-1"})
    void aBulldozersComputeUnitIsTwoCores(int family, String cores) throws IOException {
        write("proc/cpuinfo", "vendor_id\t: AuthenticAMD\ncpu family\t: " + family + "\n");
        writeCpu(0, "thread_siblings_list", "0-1");
        writeCpu(0, "core_id", "0");
        writeCpu(1, "core_id", "1");
        assertThat(parts(Level.CORE, 0, 1)).isEqualTo(cores);
    }

    @ParameterizedTest
    @CsvSource({"x", "3-1", "-1", "0-1-2", "99999999999"})
    void aGarbledFileCountsAsMissing(String text) throws IOException {
        writeCpu(0, "thread_siblings_list", text);
        assertThat(parts(Level.CORE, 0, 1)).isEqualTo("0 1");
    }
}
