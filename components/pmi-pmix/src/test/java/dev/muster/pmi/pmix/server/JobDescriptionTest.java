package dev.muster.pmi.pmix.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.loader.LibraryCandidates;
import dev.muster.pmi.pmix.loader.LibraryLoader;
import dev.muster.posix.Native;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobDescriptionTest {
    private static final int INFO_BYTES = 552;
    private static final int RANKS_PER_NODE = 4;

    private static Library library() {
        try {
            return LibraryLoader.load(LibraryCandidates.named(Library.FILE.defaultText(), new Environment(), ""));
        } catch (Refusal missing) {
            return abort(missing.getMessage());
        }
    }

    /** Returns the outermost keys that the second node's libpmix is given. */
    private static List<String> keys(int nodes, boolean hasRanksHere) {
        return keys(nodes, hasRanksHere, "");
    }

    private static List<String> keys(int nodes, boolean hasRanksHere, String processSets) {
        int size = nodes * RANKS_PER_NODE;
        Namespace job = new Namespace(
                "job",
                IntStream.range(0, nodes).mapToObj(node -> "n" + node).toList(),
                TaskMap.of(IntStream.range(0, size)
                        .map(rank -> rank / RANKS_PER_NODE)
                        .toArray()),
                List.of(size - 1, 1),
                size);
        JobDescription.Here here = new JobDescription.Here(
                1,
                "n1",
                "n1",
                1,
                List.of(0, 1, 2, 3),
                false,
                LaunchDetails.builder().build(),
                Optional.empty(),
                Path.of("/job"),
                Path.of("/server"),
                new ProcessSets(job, processSets));
        List<String> keys = new ArrayList<>();
        new JobDescription(job, Optional.of(here).filter(_ -> hasRanksHere))
                .toInfos(library())
                .passTo((infos, count) -> {
                    for (long i = 0; i < count; i++) {
                        keys.add(Native.readString(infos + i * INFO_BYTES).toString());
                    }
                });
        return keys;
    }

    @Test
    void aSmallJobIsDescribedRankByRank() {
        List<String> keys = keys(3, true);
        assertThat(keys).filteredOn("pmix.pdata"::equals).hasSize(3 * RANKS_PER_NODE);
        assertThat(keys).filteredOn("pmix.app.arr"::equals).hasSize(2);
    }

    @Test
    void aLargeJobIsMappedButHasOnlyTheLocalPrograms() {
        int nodes = JobDescription.MAX_FULLY_DESCRIBED / RANKS_PER_NODE + 1;
        List<String> keys = keys(nodes, true);
        assertThat(keys).contains("pmix.pmap").containsOnlyOnce("pmix.app.arr");
        assertThat(keys).filteredOn("pmix.pdata"::equals).hasSize(nodes * RANKS_PER_NODE);
    }

    @Test
    void processSetsDoNotLiftTheLimit() {
        assertThat(keys(JobDescription.MAX_MAPPED / RANKS_PER_NODE + 1, true, "ocean,ice"))
                .filteredOn("pmix.pdata"::equals)
                .hasSize(RANKS_PER_NODE + 1);
    }

    @Test
    void ofAHugeJobOnlyTheLocalRanksAndTheLastAreDescribed() {
        int nodes = JobDescription.MAX_MAPPED / RANKS_PER_NODE + 1;
        assertThat(keys(nodes, true))
                .contains("pmix.node.arr")
                .doesNotContain("pmix.pmap")
                .filteredOn("pmix.pdata"::equals)
                .hasSize(RANKS_PER_NODE + 1);
        assertThat(keys(nodes, false)).contains("pmix.job.size").containsOnlyOnce("pmix.pdata");
    }
}
