package dev.muster.pmi.pmix.abi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelLocalityTest {
    @TempDir
    Path folder;

    private void write(int cpu, String file, String text) throws IOException {
        Path path = folder.resolve("cpu" + cpu).resolve(file);
        Files.createDirectories(path.getParent());
        Files.writeString(path, text + "\n");
    }

    @Test
    void namesThePartsOfTwoPackagesWithOneCoreOfTwoThreadsEach() throws IOException {
        for (int cpu = 0; cpu < 4; cpu++) {
            String siblings = cpu % 2 + "," + (cpu % 2 + 2);
            write(cpu, "topology/physical_package_id", Integer.toString(cpu % 2));
            write(cpu, "topology/thread_siblings_list", siblings);
            write(cpu, "cache/index0/level", "3");
            write(cpu, "cache/index0/shared_cpu_list", siblings);
            write(cpu, "node" + cpu % 2, "");
        }
        KernelLocality locality = new KernelLocality(folder.toString());
        assertThat(locality.of(Ranges.of(3))).isEqualTo("SK1:L31:CR1:HT3:NM1");
        assertThat(locality.of(Ranges.below(3))).isEqualTo("SK0-1:L30-1:CR0-1:HT0-2:NM0-1");
    }

    @Test
    void leavesOutWhatTheKernelDoesNotKnow() throws IOException {
        write(0, "topology/physical_package_id", "-1");
        assertThat(new KernelLocality(folder.toString()).of(Ranges.of(0))).isEqualTo("HT0:NM0");
    }
}
