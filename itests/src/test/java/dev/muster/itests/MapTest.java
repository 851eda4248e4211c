package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code muster map} shows is what {@code muster run} does. */
class MapTest {
    private static final String SHOW = " sh -c 'echo $MUSTER_RANK $(hostname) $MUSTER_APPNUM $MUSTER_LOCAL_RANK"
            + " $(sed -n \"s/^Cpus_allowed_list:.//p\" /proc/self/status)'";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-n 1 SHOW",
                "SHOW",
                "-n 2 --bind-to hwthread:overload-allowed SHOW",
                "-H node2,node1 --bind-to core -n 1 SHOW : -n 1 SHOW",
                "-H node1:3,head:2 --map-by node --bind-to socket SHOW",
                "--hostfile hosts SHOW",
                "--hostfile hosts --map-by l2cache:SPAN --rank-by span -n 3 SHOW",
                "--hostfile hosts --map-by ppr:1:socket:PE=1 SHOW",
                "--rankfile ranks SHOW"
            })
    void ranksRunWhereTheMapSays(String options) throws IOException {
        Files.writeString(folder.resolve("hosts"), "node2\nnode1\n");
        Files.writeString(folder.resolve("ranks"), "rank 1=node2 slot=0\nrank 0=node1 slot=0:*\n");
        Muster muster = Cluster.head().in(folder);
        String arguments = options.replace("SHOW", SHOW);
        String any = ProcFiles.status(ProcessHandle.current().pid(), "Cpus_allowed_list");
        List<String> mapped = JsonParser.parseString(
                        muster.shell("muster map --json " + arguments).success())
                .getAsJsonObject()
                .getAsJsonArray("ranks")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .map(rank -> Stream.of("rank", "host", "app", "localRank", "cpus")
                        .map(field -> rank.get(field).isJsonNull()
                                ? any
                                : rank.get(field).getAsString())
                        .collect(Collectors.joining(" ")))
                .toList();
        assertThat(muster.shell("muster run " + arguments).successLines())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(mapped);
    }

    @Test
    void theCallersAffinityDecidesSlotsAndCpus() {
        String allowed = ProcFiles.status(ProcessHandle.current().pid(), "Cpus_allowed_list");
        String last = allowed.replaceAll(".*[-,]", "");
        Muster confined = Muster.local().under("taskset", "-c", last);
        assertThat(confined.shell("muster run" + SHOW).success())
                .hasLineCount(1)
                .endsWith(" " + last + "\n");
        assertThat(confined.run("map", "true").success()).containsPattern("\n  0 +" + last + " +\\[B]\n$");
        assertThat(confined.run("run", "--report-bindings", "true").err())
                .endsWith("rank 0 is bound to CPU " + last + " [B]\n");
    }

    @ParameterizedTest
    @CsvSource({"strict, bind", "preferred, prefer", "interleaved, interleave"})
    void aRankHasItsMemoryPolicy(String policy, String inKernel) {
        assertThat(Muster.local()
                        .run(
                                "run",
                                "-n",
                                "1",
                                "--bind-to",
                                "core",
                                "--bind-memory",
                                policy,
                                "head",
                                "-1",
                                "/proc/self/numa_maps")
                        .success())
                .containsPattern("^[0-9a-f]+ " + inKernel + ":[0-9]+ ");
    }

    @Test
    void aJobWithMoreThreadsThanCpusIsWarnedOnce() {
        Run.Result result = Cluster.head()
                .run("run", "-H", "node1,node2", "--bind-to", "hwthread", "-x", "OMP_NUM_THREADS=4,2", "true");
        assertThat(result.status()).isZero();
        assertThat(result.err())
                .containsOnlyOnce("makes 8 threads share the one CPU")
                .contains("PE=8");
    }

    @Test
    void statedSlotsNeedNoHostAndNoRankStarts() {
        Run.Result result = Muster.local()
                .in(folder)
                .run("map", "--mca", "plm_rsh_agent", "false", "-H", "n[1-2]:2", "--bind-to", "none", "touch", "ran");
        assertThat(result.success()).isEqualTo("n1: ranks 0-1, unbound\nn2: ranks 2-3, unbound\n");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aBindingThatAnyHostCannotMakeIsRefusedBeforeAnyRankStarts() {
        for (String command : List.of("map", "run")) {
            Run.Result result = Cluster.head()
                    .in(folder)
                    .run(command, "-H", "node1:1,node[2-3]:1025", "--bind-to", "core", "touch", "ran");
            assertThat(result.failure(125))
                    .containsOnlyOnce("node[2-3]: cannot bind 1025 ranks")
                    .contains("--bind-to none");
        }
        assertThat(folder).isEmptyDirectory();
        Cluster.awaitNothingLeft("node1", "node2");
    }
}
