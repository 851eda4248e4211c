package dev.muster.runtime.restartfiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileLedgerTest {
    private FileLedger ledger = ledgerOf("r.*");

    private static FileLedger ledgerOf(String... patterns) {
        return new FileLedger(Stream.of(patterns).map(FilePattern::new).toList(), 2, List.of());
    }

    private void write(String... names) {
        for (String name : names) {
            ledger.changed(1, name, FileChange.WRITING);
            ledger.changed(1, name, FileChange.CLOSED);
        }
    }

    private Set<String> take() {
        assertThat(ledger.obstacle()).isEmpty();
        FileLedger.FileSet set = ledger.choose();
        ledger.taken(set);
        return set.holders().keySet();
    }

    @Test
    void aFileThatSeveralNodesWriteWaitsForAllAndIsCopiedOnce() {
        ledger.changed(2, "r.all", FileChange.WRITING);
        write("r.all");
        assertThat(ledger.obstacle()).contains("'r.all' is still open for writing");
        ledger.changed(2, "r.all", FileChange.CLOSED);
        assertThat(ledger.choose().holders()).isEqualTo(Map.of("r.all", 1));
    }

    @Test
    void aFileThatWasCutShortCountsOnlyWhenItIsWrittenAgain() {
        write("r.a");
        ledger.changed(1, "r.a", FileChange.CUT_SHORT);
        assertThat(ledger.obstacle().orElseThrow()).contains("may be cut short");
        write("r.a");
        assertThat(take()).containsExactly("r.a");
    }

    @Test
    void aSetThatIsOverwrittenIsNeverMixed() {
        write("r.0", "r.1");
        take();
        ledger.changed(1, "r.0", FileChange.REMOVED);
        write("r.0");
        assertThat(ledger.obstacle()).contains("'r.0' has been written again, and 'r.1' has not");
        write("r.1");
        assertThat(take()).containsExactly("r.0", "r.1");
    }

    @Test
    void aRestartKnowsTheSetOfItsSnapshot() {
        ledger = new FileLedger(List.of(new FilePattern("r.*")), 2, List.of("r.0", "r.1"));
        write("r.1");
        assertThat(ledger.obstacle()).isPresent();
    }

    @Test
    void aFileThatIsWrittenOnceDelaysOneSnapshotAndStaysInAll() {
        write("r.mesh", "r.a", "r.b");
        take();
        write("r.a", "r.b", "r.a");
        assertThat(ledger.obstacle()).isPresent();
        write("r.b");
        take();
        write("r.a", "r.b");
        assertThat(take()).containsExactly("r.a", "r.b", "r.mesh");
    }

    @Test
    void aSeriesDoesNotMakeSnapshotsGrow() {
        for (int step = 8; step < 11; step++) {
            write("r." + step, "r.latest");
            take();
        }
        write("r.latest", "r.11");
        assertThat(ledger.choose().newest()).isEqualTo("r.11");
        assertThat(take()).containsExactlyInAnyOrder("r.10", "r.11", "r.latest");
    }

    @Test
    void everyPatternAndEveryRankNeedsANewFile() {
        ledger = ledgerOf("r.base", "r.{rank}");
        write("r.0");
        assertThat(ledger.obstacle()).contains("no new file matches 'r.base'");
        write("r.base");
        assertThat(ledger.obstacle()).contains("no new file matches 'r.{rank}' for rank 1");
        write("r.1");
        assertThat(ledger.looksComplete()).isTrue();
        assertThat(ledger.choose().newest()).isEqualTo("r.base");
    }

    @Test
    void afterAFailureNewNamesMustBeAsManyAsBefore() {
        write("r.1.a", "r.1.b");
        assertThat(ledger.looksComplete()).isFalse();
        take();
        write("r.2.a");
        assertThat(ledger.looksComplete()).isFalse();
        write("r.2.b");
        assertThat(ledger.looksComplete()).isTrue();
    }

    @Test
    void whatIsFinishedDuringACopyStaysFresh() {
        write("r.a");
        FileLedger.FileSet set = ledger.choose();
        write("r.a");
        ledger.taken(set);
        assertThat(ledger.fresh()).containsExactly("r.a");
    }

    @Test
    void aDaemonWhoseRanksHaveEndedHoldsNothingUp() {
        ledger.changed(2, "r.a", FileChange.WRITING);
        ledger.retire(2);
        write("r.a");
        assertThat(take()).containsExactly("r.a");
    }

    @Test
    void ranksThatOverwriteTheirFilesMustBeAtOneStep() {
        ledger = ledgerOf("r.{rank}");
        write("r.0", "r.1", "r.0");
        assertThat(ledger.obstacle()).contains("'r.{rank}' is one step behind for rank 1");
        write("r.1");
        assertThat(take()).containsExactly("r.0", "r.1");
    }

    @Test
    void theLatestStepOfASeriesNeedsEveryRank() {
        ledger = ledgerOf("*.{rank}");
        write("r.100.0", "r.100.1", "r.200.1");
        assertThat(ledger.obstacle()).contains("'*.{rank}' is one step behind for rank 0");
        write("r.200.0", "index.0");
        assertThat(take()).contains("r.200.0", "r.200.1");
    }

    @Test
    void aFileThatWasNeverClosedIsUnfinished() {
        write("r.a");
        ledger.changed(1, "r.b", FileChange.WRITING);
        assertThat(ledger.unfinished()).containsExactly("r.b");
    }
}
