package dev.muster.runtime.restartfiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CloseJudgeTest {
    private static final Duration SETTLE = Duration.ofSeconds(1);

    private final VirtualLoop loop = new VirtualLoop();
    private final List<String> cutShort = new ArrayList<>();
    private final List<Boolean> verdicts = new ArrayList<>();
    private boolean ranksRun = true;
    private final CloseJudge judge = new CloseJudge(loop, SETTLE, () -> ranksRun, cutShort::add);

    private void finish(FileChange how) {
        judge.changed("a", how);
        judge.judge(List.of("a"), verdicts::add);
    }

    @Test
    void aRenameCountsAtOnceEvenAfterAFailure() {
        judge.rankFailed();
        finish(FileChange.RENAMED);
        assertThat(verdicts).containsExactly(true);
    }

    @Test
    void aCloseCountsOnceTheRanksHaveOutlivedIt() {
        finish(FileChange.CLOSED);
        judge.changed("a", FileChange.WRITING);
        assertThat(verdicts).isEmpty();
        loop.advance(SETTLE);
        judge.rankFailed();
        assertThat(verdicts).containsExactly(true);
        assertThat(cutShort).isEmpty();
    }

    @Test
    void anExitThatIsReportedLateStillSpoilsTheClose() {
        ranksRun = false;
        finish(FileChange.CLOSED);
        loop.advance(SETTLE.multipliedBy(10));
        judge.rankFailed();
        assertThat(verdicts).containsExactly(false);
        assertThat(cutShort).containsExactly("a");
    }

    @Test
    void aCloseJustBeforeAGoodEndCounts() {
        finish(FileChange.CLOSED);
        judge.ranksEnded();
        assertThat(verdicts).containsExactly(true);
    }

    @Test
    void aChildThatDiesAfterItsRankLeavesNoGoodFile() {
        judge.rankFailed();
        judge.changed("a", FileChange.CLOSED);
        loop.advance(SETTLE);
        judge.changed("b", FileChange.CLOSED);
        assertThat(cutShort).containsExactly("a");
    }
}
