package dev.muster.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectivesTest {
    @ParameterizedTest
    @CsvSource({"'',tree", "tree,binomial", "recdub,tree", "bruck,tree", "ring,tree", "hier,direct"})
    void everyAlgorithmGathersAndRanksCloseRightAfterwards(String grpcomm, String routed) throws Exception {
        try (LocalJob ranks = LocalJob.of(7, "grpcomm", grpcomm, "routed", routed, "oob", "stdio")) {
            ranks.onAll(job -> {
                byte[] own = {(byte) job.rank()};
                job.put("key", own);
                job.fence();
                assertThat(job.get(6, "key").orElseThrow()).containsExactly(6);
                assertThat(job.get(6, "other")).isEmpty();
                if (job.rank() % 2 == 1) {
                    assertThat(job.allgather(List.of(5, 1, 3), own))
                            .map(part -> (int) part[0])
                            .containsExactly(1, 3, 5);
                }
                job.barrier();
                assertThat(job.allgather(own)).map(part -> (int) part[0]).containsExactly(0, 1, 2, 3, 4, 5, 6);
                job.close();
            });
        }
    }

    @Test
    void aFenceAmongSomeReachesOnlyThemAndALaterOneTheRest() throws Exception {
        try (LocalJob ranks = LocalJob.of(3)) {
            ranks.rank(2).put("key", new byte[] {9});
            Future<?> other = ranks.on(2, job -> job.fence(Set.of(1, 2)));
            ranks.rank(1).fence(Set.of(1, 2));
            other.get();
            assertThat(ranks.rank(1).get(2, "key")).isPresent();
            assertThat(ranks.rank(0).get(2, "key")).isEmpty();
            ranks.onAll(Job::fence);
            assertThat(ranks.rank(0).get(2, "key")).isPresent();
        }
    }
}
