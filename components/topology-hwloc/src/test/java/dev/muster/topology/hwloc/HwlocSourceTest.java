package dev.muster.topology.hwloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Environment;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.testkit.TopologySourceContract;
import dev.muster.topology.TopologySource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the installed hwloc, and with scripts that stand in for other installations. */
class HwlocSourceTest extends TopologySourceContract {
    private static final String PRINT =
            "echo '<topology><object type=\"Machine\"><object type=\"PU\" os_index=\"7\"/></object></topology>'";

    @TempDir
    Path folder;

    @Override
    protected TopologySource component() {
        return new HwlocSource();
    }

    private void install(String prefix, String script) throws IOException {
        Path program = Files.createDirectories(folder.resolve(prefix + "/bin")).resolve("lstopo");
        Files.createDirectories(folder.resolve(prefix + "/lib"));
        Files.writeString(program, "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        machine().node().withVariable("PATH", folder + "/host/bin");
    }

    @Test
    void hwlocsOwnVariablesDescribeAnotherMachine() {
        Topology machine = read(new Environment().set("HWLOC_SYNTHETIC", "package:2 l3:2 core:3 pu:2"));
        assertThat(machine.parts(Level.L3CACHE))
                .extracting(cache -> cache.cpus().toString())
                .containsExactly("0-5", "6-11", "12-17", "18-23");
    }

    @ParameterizedTest
    @CsvSource({"PATH, /mpi/bin", "LD_LIBRARY_PATH, /mpi/lib", "CONDA_PREFIX, /mpi"})
    void theJobsOwnServesIfTheHostsDoesNot(String variable, String place) throws IOException {
        install("host", "exit 1");
        install("mpi", PRINT);
        assertThat(read(new Environment().set(variable, folder + place)).cpus()).hasToString("7");
    }

    @Test
    void noGpuIsHiddenFromIt() throws IOException {
        install("host", "[ -z \"$CUDA_VISIBLE_DEVICES$ZE_AFFINITY_MASK\" ] && " + PRINT);
        machine().node().withVariable("CUDA_VISIBLE_DEVICES", "1").withVariable("ZE_AFFINITY_MASK", "1");
        assertThat(read(new Environment()).cpus()).hasToString("7");
    }

    @Test
    void eachThatFailedIsNamed() throws IOException {
        install("host", "echo no driver >&2; exit 3");
        install("mpi", "echo Machine");
        assertThatThrownBy(() -> read(new Environment().set("CONDA_PREFIX", folder + "/mpi")))
                .hasMessageContainingAll(
                        "host/bin/lstopo ended with status 3", "no driver", "mpi/bin/lstopo is not a topology");
    }

    @Test
    void withoutAnyThePackageIsNamed() {
        machine().node().withVariable("PATH", folder.toString());
        assertThatThrownBy(() -> read(new Environment())).hasMessageContaining("Install the package hwloc");
        assertThatThrownBy(() -> component().examine(node())).hasMessageContaining("Install the package hwloc");
    }
}
