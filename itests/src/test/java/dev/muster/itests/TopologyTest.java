package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the full topology comes from, and when it is read. */
class TopologyTest {
    @TempDir
    Path folder;

    private Muster head() {
        return Cluster.head().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    @Test
    void aMapWithATopologyContactsNoHost() {
        assertThat(head().shell("""
                        lstopo-no-graphics -i 'package:2 l3:2 core:2 pu:2' --of xml node.xml 2>/dev/null
                        muster map --json --topology node.xml --mca plm_ssh_agent /bin/false -H node1,node2 \\
                            --map-by ppr:1:l3cache --bind-to core
                        """).success())
                .contains("\"rank\":1,\"host\":\"node1\",\"app\":0,\"localRank\":1,\"cpus\":\"4-5\"")
                .contains("\"rank\":7,\"host\":\"node2\",\"app\":0,\"localRank\":3,\"cpus\":\"12-13\"");
    }

    @Test
    void theDrawingShowsGpusThatNoRankAsksFor() throws IOException {
        Files.writeString(folder.resolve("node.xml"), """
                <topology version="2.0"><object type="Machine" cpuset="0x3">
                  <object type="Package" cpuset="0x1"><object type="PU" os_index="0"/></object>
                  <object type="Package" cpuset="0x2"><object type="PU" os_index="1"/>
                    <object type="PCIDev" pci_busid="0000:81:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1"/>
                  </object>
                </object></topology>
                """);
        assertThat(head().shell("""
                        muster map --topology node.xml -H a -n 1 --bind-to device=gpu
                        muster map --topology node.xml -H a -n 1
                        """).success()).isEqualTo("""
                a: rank 0
                  RANK  CPUS  SOCKETS AND CORES
                  0     1     [.][B]
                  GPU  PCI ADDRESS   NEAR CPUS  MODEL AND UUID
                  0    0000:81:00.0  1          NVIDIA
                a: rank 0, unbound
                  GPU  PCI ADDRESS   NEAR CPUS  MODEL AND UUID
                  0    0000:81:00.0  1          NVIDIA
                """);
    }

    @Test
    void aMapTellsOfGpusThatGetNoRank() throws IOException {
        Files.writeString(folder.resolve("node.xml"), """
                <topology version="2.0"><object type="Machine" cpuset="0x3">
                  <object type="PU" os_index="0"/><object type="PU" os_index="1"/>
                  <object type="PCIDev" pci_busid="0000:01:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1"/>
                  <object type="PCIDev" pci_busid="0000:81:00.0" pci_type="0302 [10de:20b0] [0000:0000] a1"/>
                </object></topology>
                """);
        assertThat(head().shell("muster map --topology node.xml -H a:1 --gpus-per-rank 1 >/dev/null")
                        .failure(0))
                .contains("a: 2 GPUs and 1 rank, for lack of slots");
    }

    @Test
    void aFileThatLacksSomeOfTheHostsCpusIsWarnedOfOnce() {
        assertThat(head().shell("""
                        first=$(sed -n 's/^Cpus_allowed_list:.\\([0-9]*\\).*/\\1/p' /proc/self/status)
                        echo "<topology><object type='Machine'><object type='PU' os_index='$first'/></object></topology>" >one.xml
                        muster run -H head,node1,node2 --mca topology xml --mca topology_xml_file "$PWD/one.xml" true 2>&1
                        """).success())
                .startsWith("muster: head,node[1-2]: the topology leaves out CPU")
                .hasLineCount(1);
    }

    @Test
    void eachDaemonOfADvmRunsHwlocOnceAndOnlyForAJobThatNeedsIt() {
        head().shell("""
                        cat >lstopo <<END
                        #!/bin/sh
                        [ -e $PWD/mended ] || { echo no driver >&2; exit 1; }
                        hostname >>$PWD/asked; exec lstopo-no-graphics "\\$@"
                        END
                        chmod +x lstopo
                        muster dvm start -H head:1,node1:1,node2:1 --mca topology_hwloc_program $PWD/lstopo
                        """).success();
        try {
            String said = head().shell("""
                            export HWLOC_SYNTHETIC='l3:1 core:1024 pu:1'
                            run() { muster run --dvm default "$@" true 2>&1; echo "status $?"; }
                            run; run --map-by l3cache; touch mended; run --map-by l3cache; run --map-by ppr:1:l3cache
                            HWLOC_SYNTHETIC=pu:2 run --map-by l3cache
                            sort asked | xargs
                            """).success();
            assertThat(said)
                    .containsSubsequence(
                            "status 0",
                            "head,node[1-2]: hwloc gave no topology",
                            "no driver",
                            "status 125\nstatus 0\nstatus 0\n",
                            "the hosts have theirs from HWLOC_SYNTHETIC=l3:1",
                            "status 125\nhead node1 node2");
        } finally {
            head().run("dvm", "stop").success();
        }
    }
}
