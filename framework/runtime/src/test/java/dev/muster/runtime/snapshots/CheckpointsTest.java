package dev.muster.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.sstore.SavedRank;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointsTest implements Checkpoints.Ranks, SaveLedger.Listener {
    private static final Ranges BOTH = Ranges.below(2);

    private final VirtualLoop loop = new VirtualLoop();
    private final SaveLedger ledger = new SaveLedger(2, 4, this);
    private final Checkpoints checkpoints = new Checkpoints(loop, 2, "USR1", Duration.ofSeconds(60), this, ledger);
    private final List<String> told = new ArrayList<>();
    private Ranges handling = BOTH;
    private int signals;

    @Override
    public void askWhoIsReady(int round) {
        loop.post(() -> checkpoints.ready(round, BOTH, handling));
    }

    @Override
    public void signal() {
        signals++;
    }

    @Override
    public void whole(long number, List<SavedRank> parts) {}

    @Override
    public void givenUp(long number, Warnings.Kind kind, String why) {}

    @Override
    public void discard(ProcessName rank, long number) {}

    private void ask() {
        checkpoints.ask(new Checkpoints.Asker(number -> told.add("" + number), (problem, _) -> told.add(problem)));
        loop.settle();
    }

    private void save(int rank, long number) {
        ledger.saved(rank, number);
        checkpoints.saved(rank, number);
    }

    @Test
    void noRankIsSignalledUntilAllHaveAHandler() {
        handling = Ranges.of(0);
        ask();
        loop.advance(Duration.ofSeconds(4));
        assertThat(signals).isZero();
        handling = BOTH;
        loop.advance(Duration.ofSeconds(4));
        assertThat(signals).isOne();
        assertThat(told).isEmpty();
    }

    @Test
    void aRankWithoutAHandlerIsNamed() {
        handling = Ranges.of(0);
        ask();
        loop.advance(Checkpoints.TIME_FOR_HANDLERS);
        assertThat(signals).isZero();
        assertThat(told).singleElement().asString().startsWith("rank 1 did not answer, having no handler for SIGUSR1");
    }

    @Test
    void aSilentRankIsNamed() {
        ask();
        save(1, 3);
        loop.advance(Duration.ofSeconds(60));
        assertThat(told).containsExactly("rank 0 did not answer SIGUSR1 with a save in 60 s");
    }

    @Test
    void storingHasNoDeadlineAndAnOlderSnapshotIsNoAnswer() {
        ask();
        save(0, 3);
        save(1, 3);
        checkpoints.complete(2);
        loop.advance(Duration.ofHours(1));
        assertThat(told).isEmpty();
        checkpoints.complete(3);
        assertThat(told).containsExactly("3");
    }

    @Test
    void ranksThatDisagreeFailTheRequest() {
        ask();
        save(0, 3);
        save(1, 4);
        assertThat(told).containsExactly("gave up snapshot 3: rank 1 skipped it, and saved 4");
    }

    @Test
    void aRankThatEndsWithoutEverHavingAHandlerIsNamedForThat() {
        handling = Ranges.of(0);
        ask();
        loop.advance(Duration.ofSeconds(1));
        checkpoints.exited(Ranges.of(1));
        assertThat(told).singleElement().asString().startsWith("rank 1 did not answer, having no handler");
    }

    @Test
    void aRankThatDropsItsHandlerBeforeItEndsIsNotBlamedForThat() {
        ask();
        save(0, 1);
        save(1, 1);
        checkpoints.complete(1);
        handling = Ranges.of(0);
        ask();
        loop.advance(Duration.ofSeconds(1));
        checkpoints.exited(Ranges.of(1));
        assertThat(told).containsExactly("1", "rank 1 ended without saving");
    }

    @Test
    void norIsOneThatWasExitingWhenTheFirstRequestCame() {
        handling = Ranges.of(0);
        ask();
        loop.advance(Duration.ofMillis(300));
        checkpoints.exited(Ranges.of(1));
        assertThat(told).containsExactly("rank 1 ended without saving");
    }

    @Test
    void norIsOneWhoseHostIsLostBeforeItHasAHandler() {
        handling = Ranges.of(0);
        ask();
        loop.advance(Duration.ofSeconds(1));
        checkpoints.lost(Ranges.of(1));
        assertThat(told).containsExactly("rank 1 ended without saving");
    }

    @Test
    void aRequestAfterTheSignalWaitsItsTurn() {
        ask();
        ask();
        assertThat(signals).isOne();
        save(0, 1);
        save(1, 1);
        checkpoints.complete(1);
        loop.settle();
        assertThat(signals).isEqualTo(2);
        checkpoints.exited(Ranges.of(1));
        assertThat(told).containsExactly("1", "rank 1 ended without saving");
    }
}
