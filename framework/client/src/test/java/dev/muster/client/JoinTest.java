package dev.muster.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.client.plugins.RankCatalog;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinTest {
    @Test
    void aRankKnowsWhoAndWhereItIs() throws Exception {
        try (LocalJob ranks = LocalJob.of(4)) {
            Job job = ranks.rank(3);
            assertThat(List.of(job.rank(), job.size(), job.localRank(), job.programNumber(), job.epoch()))
                    .containsExactly(3, 4, 1, 1, 0);
            assertThat(job.nodeOf(1)).isEqualTo("n0");
            assertThat(job.ranksOn("n1")).containsExactly(2, 3);
            assertThat(job.ranksOn("elsewhere")).isEmpty();
        }
    }

    @Test
    void plainJavaIsAJobOfOne() throws Exception {
        try (Job job = Muster.join(new RankCatalog(), new Environment(), _ -> {})) {
            job.fence();
            assertThat(job.allgather(new byte[] {7})).containsExactly(new byte[] {7});
        }
    }

    @Test
    void parentsMayStartLast() throws Exception {
        try (LocalJob ranks = new LocalJob(4, "routed", "binomial")) {
            for (int rank = 0; rank < 3; rank++) {
                ranks.startsLate(rank);
            }
            List<Future<Job>> joins = new ArrayList<>();
            for (int rank = 3; rank >= 0; rank--) {
                assertThat(joins).noneMatch(Future::isDone);
                joins.add(ranks.start(rank));
                while (!ranks.listeners.containsKey(rank) && !joins.getLast().isDone()) {
                    Thread.sleep(30);
                }
            }
            for (Future<Job> join : joins) {
                assertThat(join.get().size()).isEqualTo(4);
            }
            ranks.onAll(Job::barrier);
        }
    }

    @ParameterizedTest
    @CsvSource({"0,'ranks 1-3 on n[0-1] did not join within 0.1 s'", "2,rank 0 on n0 did not join within 0.1 s: "})
    void theMissingAreNamedAtTheDeadline(int only, String message) throws Exception {
        try (LocalJob ranks = new LocalJob(4, "routed", "direct")) {
            ranks.deadline = Duration.ofMillis(100);
            for (int rank = 0; rank < 4; rank++) {
                ranks.startsLate(rank);
            }
            assertThat(LocalJob.failureOf(ranks.start(only))).hasMessageStartingWith(message);
        }
    }

    @Test
    void aWrongParameterIsRefusedWithItsSource() throws Exception {
        try (LocalJob ranks = new LocalJob(2, "plm_ssh_agent", "for daemons", "grpcomm", "rign")) {
            assertThat(LocalJob.failureOf(ranks.start(0)))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContainingAll("'rign'", "MUSTER_MCA_grpcomm");
        }
    }

    @ParameterizedTest
    @CsvSource({"grpcomm,ring", "routed,direct", "routed_tree_radix,7", "rmcast,udp"})
    void ranksThatDifferInWhatTheyMustShareFailToJoin(String parameter, String value) throws Exception {
        try (LocalJob ranks = new LocalJob(2, "routed", "tree")) {
            for (Future<Job> join : List.of(ranks.start(0), ranks.startWith(1, parameter, value))) {
                assertThat(LocalJob.failureOf(join))
                        .hasMessageStartingWith("the parameter " + parameter + " is ")
                        .hasMessageContaining(" for rank 0, and '" + value + "' for rank 1\n");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"rmcast_base_queue,4096", "routed_tree_radix,32", "routed,tree", "rmcast,tree"})
    void ranksMayDifferInWhatIsTheirOwnAndMayNameADefault(String parameter, String value) throws Exception {
        try (LocalJob ranks = new LocalJob(2)) {
            for (Future<Job> join : List.of(ranks.start(0), ranks.startWith(1, parameter, value))) {
                assertThat(join.get().size()).isEqualTo(2);
            }
        }
    }
}
