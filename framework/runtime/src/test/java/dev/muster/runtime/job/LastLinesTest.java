package dev.muster.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.protocol.LaunchMessages.RankLastLines;
import org.junit.jupiter.api.Test;

class LastLinesTest {
    private final Failures failures = new Failures(() -> 0);

    private void fail(int rank) {
        failures.add(new Failure(Failure.Kind.RANK_FAILED, 1, Ranges.of(rank), "node1", "failed", ""), Ranges.of(rank));
    }

    private void wrote(int rank, Bytes tail) {
        failures.addLastLines("node1", new RankLastLines(rank, tail, false, false));
    }

    @Test
    void aRankThatHasLostAPeerGivesWayToOneWithAnErrorOfItsOwn() {
        fail(0);
        failures.addLastLines("node1", new RankLastLines(0, Bytes.utf8("peer gone\n"), false, true));
        // This one's failure was excused.
        wrote(2, Bytes.utf8("excused\n"));
        assertThat(failures.lastLines()).endsWith("peer gone");
        failures.addLastLines("node2", new RankLastLines(5, Bytes.utf8("cause\n"), true, false));
        assertThat(failures.lastLines())
                .startsWith("rank 5 on node2 failed first")
                .endsWith("cause");
        failures.mend(Ranges.of(5));
        assertThat(failures.lastLines()).endsWith("peer gone");
    }

    @Test
    void theyAreThoseOfTheFirstFailureThatStands() {
        fail(3);
        fail(1);
        wrote(1, Bytes.utf8("peer gone\n"));
        wrote(3, Bytes.utf8("cause\n"));
        assertThat(failures.countFailing()).isEqualTo(2);
        assertThat(failures.lastLines()).isEqualTo("rank 3 on node1 failed first. Its last lines were:\n  cause");
        failures.mend(Ranges.of(3));
        assertThat(failures.lastLines()).endsWith("peer gone");
    }

    @Test
    void aRestartForgetsTheRanksThatWereFailing() {
        fail(0);
        failures.addLastLines("node1", new RankLastLines(1, Bytes.EMPTY, true, false));
        assertThat(failures.countFailing()).isEqualTo(2);
        failures.mend(Ranges.below(2));
        fail(0);
        assertThat(failures.countFailing()).isOne();
    }

    @Test
    void noOtherRankStandsInForALostHost() {
        failures.add(new Failure(Failure.Kind.DAEMON_LOST, 125, Ranges.NONE, "node2", "lost", ""), Ranges.of(2));
        fail(0);
        wrote(0, Bytes.utf8("peer gone\n"));
        assertThat(failures.lastLines()).isEmpty();
    }

    @Test
    void progressBarsColoursAndControlCharactersAreLeftOut() {
        fail(0);
        wrote(0, Bytes.latin1("10%\r90%\r\n\n\033[1;31mError\033[0m\007\0: \tx \377"));
        assertThat(failures.lastLines()).endsWith(":\n  90%\n  Error: \tx \uFFFD");
    }
}
