package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.StandInGpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real ranks on a stand-in for a machine with GPUs: a topology file that attaches them to one of this machine's CPUs. */
class GpuVariablesTest {
    @TempDir
    Path folder;

    private Muster onThreeGpus() throws IOException {
        int cpu = Integer.parseInt(ProcFiles.status(ProcessHandle.current().pid(), "Cpus_allowed_list")
                .replaceAll("[-,].*", ""));
        String cpuset = "0x" + Integer.toHexString(1 << (cpu % 32)) + ",0x0".repeat(cpu / 32);
        StringBuilder others = new StringBuilder();
        for (int other = cpu + 1; other < cpu + 1024; other++) {
            others.append("<object type=\"PU\" os_index=\"%d\"/>".formatted(other));
        }
        Files.writeString(
                folder.resolve("machine.xml"),
                """
                <topology version="2.0"><object type="Machine"><object type="Package" cpuset="SET">
                  <object type="Core" cpuset="SET"><object type="PU" os_index="CPU" cpuset="SET"/></object>
                  <object type="PCIDev" pci_busid="0fff:30:00.0" pci_type="0302 [10de:1db8] [10de:131d] a1"/>
                  <object type="PCIDev" pci_busid="0fff:10:00.0" pci_type="0302 [10de:1db8] [10de:131d] a1"/>
                  <object type="PCIDev" pci_busid="0fff:20:00.0" pci_type="0302 [10de:1db8] [10de:131d] a1"/>
                </object>OTHERS</object></topology>
                """.replace("SET", cpuset).replace("CPU", Integer.toString(cpu)).replace("OTHERS", others));
        return Muster.local().in(folder).env("HWLOC_XMLFILE", folder.resolve("machine.xml"));
    }

    @Test
    void ranksGetTheGpusAndCpusThatTheMapNames() throws IOException {
        Muster muster = onThreeGpus().env("CUDA_VISIBLE_DEVICES", "2,0");
        List<String> mapped = JsonParser.parseString(muster.run("map", "--json", "-n", "2", "--gpus-per-rank", "1")
                        .success())
                .getAsJsonObject()
                .getAsJsonArray("ranks")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .map(rank -> rank.get("rank") + " " + rank.get("gpus") + " "
                        + rank.get("cpus").getAsString())
                .toList();
        assertThat(mapped).extracting(line -> line.substring(0, 5)).containsExactly("0 [2]", "1 [0]");
        String show =
                "echo \"$MUSTER_RANK [$CUDA_VISIBLE_DEVICES]\" $(sed -n s/^Cpus_allowed_list://p /proc/self/status)";
        assertThat(muster.run("run", "-n", "2", "--gpus-per-rank", "1", "sh", "-c", show)
                        .successLines())
                .containsExactlyInAnyOrderElementsOf(mapped);
    }

    @Test
    void eachHostGetsRanksForItsOwnGpusWithinTheUsersList() throws IOException {
        StandInGpus.write(folder.resolve("node1.xml"), 3);
        StandInGpus.write(folder.resolve("node2.xml"), 2);
        Muster head = Cluster.head()
                .in(folder)
                .env("MUSTER_MCA_topology_xml_file", folder.resolve("%h.xml"))
                .env("CUDA_VISIBLE_DEVICES", "1,2");
        String show = "echo $MUSTER_RANK $(hostname) $CUDA_VISIBLE_DEVICES $MUSTER_GPU_DEVICES";
        assertThat(head.run("run", "-H", "node1,node2", "--gpus-per-rank", "1:peers-visible", "sh", "-c", show)
                        .successLines())
                .containsExactlyInAnyOrder("0 node1 1,2 0", "1 node1 1,2 1", "2 node2 1 0");
        assertThat(head.run("run", "-H", "node1,node2", "-n", "4", "--gpus-per-rank", "1", "touch", "ran")
                        .failure(125))
                .contains("too few GPUs", "node1: 2 GPUs", "node2: 1 GPU");
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void anEmptyListAllowsNoGpu() throws IOException {
        assertThat(onThreeGpus()
                        .shell("CUDA_VISIBLE_DEVICES= muster run -n 1 --gpus-per-rank 1 touch ran 2>&1; echo status $?")
                        .success())
                .contains("too few GPUs", "CUDA_VISIBLE_DEVICES=", "status 125");
        assertThat(folder.resolve("ran")).doesNotExist();
    }
}
