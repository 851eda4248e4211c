package dev.muster.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankReportsTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final List<String> said = new ArrayList<>();
    private final RankReports reports = new RankReports(loop, rank -> rank < 2 ? "a" : "b", said::add);

    @Test
    void aTextIsPrintedOnceWithItsRanksAndLaterSendersGetOneLine() {
        for (int rank : new int[] {2, 0, 1}) {
            reports.add(rank, "btl", "----\nno such btl\nfrom " + rank + "\n");
        }
        reports.add(1, "other", "another");
        assertThat(said).isEmpty();
        loop.advance(RankReports.GATHERING);
        reports.add(3, "btl", "----\nno such btl\nfrom 3\n");
        reports.flush();
        loop.advance(RankReports.GATHERING);
        assertThat(said)
                .containsExactly(
                        "ranks 0-2 on a,b reported:\n----\nno such btl\nfrom 2",
                        "rank 1 on a reported:\nanother",
                        "rank 3 on b reported again: no such btl");
    }

    @Test
    void aFloodOfTextsIsNotHeldBack() {
        for (int i = 0; i < 1000; i++) {
            reports.add(0, "topic " + i, "text " + i);
        }
        assertThat(said).hasSizeGreaterThan(900);
        reports.flush();
        assertThat(said).hasSize(1000).doesNotHaveDuplicates();
    }
}
