package dev.muster.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.sstore.SavedRank;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class SaveLedgerTest implements SaveLedger.Listener {
    private final List<Long> whole = new ArrayList<>();
    private final Map<Long, String> givenUp = new TreeMap<>();
    private final Set<String> onDisk = new TreeSet<>();
    private final SaveLedger ledger = new SaveLedger(3, 4, this);

    static SavedRank part(int rank) {
        return new SavedRank(new ProcessName(1, rank, 0), "central", "none", Instant.EPOCH, List.of());
    }

    @Override
    public void whole(long number, List<SavedRank> parts) {
        assertThat(parts).extracting(part -> part.name().rank()).containsExactly(0, 1, 2);
        parts.forEach(part -> discard(part.name(), number));
        whole.add(number);
    }

    @Override
    public void givenUp(long number, Warnings.Kind kind, String why) {
        assertThat(givenUp.put(number, why)).isNull();
    }

    @Override
    public void discard(ProcessName rank, long number) {
        assertThat(onDisk.remove(number + "/" + rank.rank())).isTrue();
    }

    private void save(long number, int... ranks) {
        for (int rank : ranks) {
            ledger.saved(rank, number);
            onDisk.add(number + "/" + rank);
            ledger.stored(number, part(rank));
        }
    }

    @Test
    void aSnapshotIsWholeOnlyWhenTheLastPartIsStored() {
        save(7, 2, 0);
        assertThat(ledger.isStoring()).isFalse();
        ledger.saved(1, 7);
        assertThat(ledger.isStoring()).isTrue();
        assertThat(whole).isEmpty();
        onDisk.add("7/1");
        ledger.stored(7, part(1));
        assertThat(whole).containsExactly(7L);
        assertThat(ledger.isStoring()).isFalse();
    }

    @Test
    void aSkippedNumberIsGivenUpWhicheverComesFirst() {
        save(1, 0);
        save(2, 1, 0, 2);
        save(4, 2);
        save(3, 0, 1);
        assertThat(whole).containsExactly(2L);
        assertThat(givenUp).containsOnlyKeys(1L, 3L);
        assertThat(givenUp.get(1L)).startsWith("rank 1 skipped it, and saved 2");
        assertThat(givenUp.get(3L)).startsWith("rank 2 skipped it, and saved 4");
        assertThat(onDisk).containsExactly("4/2");
    }

    @Test
    void aRankFarBehindStillCompletesSomeAndTheNewest() {
        for (int number = 1; number <= 99; number++) {
            save(number, 0, 1);
            assertThat(onDisk).hasSizeLessThanOrEqualTo(8);
        }
        for (int number = 1; number <= 99; number++) {
            save(number, 2);
        }
        assertThat(whole).hasSize(4).contains(64L, 99L);
        assertThat(onDisk).isEmpty();
    }

    @Test
    void nobodyWaitsForTheSavesOfALostDaemon() {
        save(1, 0, 1);
        ledger.saved(2, 1);
        ledger.cutOff(Ranges.of(2));
        assertThat(ledger.isStoring()).isFalse();
        ledger.finish();
        assertThat(givenUp.get(1L)).startsWith("the daemon of rank 2 was lost before");
    }

    @Test
    void aRestartedRankSavesAgainWhatTheOthersStillHold() {
        save(5, 0, 1);
        ledger.forget(Ranges.of(1));
        assertThat(onDisk).containsExactly("5/0");
        save(5, 2, 1);
        assertThat(whole).containsExactly(5L);
    }

    @Test
    void afterTheWholeJobHasGoneBackNumbersMayRepeat() {
        save(5, 0, 1, 2);
        ledger.giveUp(6, Warnings.Kind.NOT_STORED, "full");
        ledger.forget(Ranges.below(3));
        save(5, 0, 1, 2);
        save(6, 0, 1, 2);
        assertThat(whole).containsExactly(5L, 5L, 6L);
    }

    @Test
    void anEarlyEndNamesTheRanksThatHadNotSaved() {
        save(1, 0, 1, 2);
        assertThat(ledger.finishEarly()).isFalse();
        save(2, 1);
        assertThat(ledger.finishEarly()).isTrue();
        assertThat(givenUp.get(2L)).startsWith("the job ended before ranks 0,2 had saved it");
        assertThat(onDisk).isEmpty();
    }

    @Test
    void anEndThatDoesNotWaitForStoringSaysSo() {
        save(1, 0, 1);
        ledger.saved(2, 1);
        assertThat(ledger.finishEarly()).isTrue();
        assertThat(givenUp.get(1L)).startsWith("the job ended before it was stored");
    }
}
