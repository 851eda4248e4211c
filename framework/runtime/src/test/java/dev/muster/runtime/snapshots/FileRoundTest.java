package dev.muster.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.runtime.restartfiles.FileLedger.FileSet;
import dev.muster.runtime.snapshots.RestartFileMessages.CheckFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.CopyFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesCopied;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesJudged;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FileRoundTest implements FileRound.Outcome {
    private final List<Record> sent = new ArrayList<>();
    private final List<String> outcomes = new ArrayList<>();
    private final FileSet set = new FileSet(Map.of("a", Map.of(1, 1, 2, 1)), Map.of("a", 1), "a");
    private final FileRound round =
            new FileRound(sent::add, 2, set, new CopyFiles(7, 1, set.holders(), List.of(1)), this);

    @Override
    public void copied() {
        outcomes.add("copied");
    }

    @Override
    public void lapsed(Optional<String> problem) {
        outcomes.add(problem.orElse("lapsed"));
    }

    private void copy(int daemon, String stamp) {
        round.copied(daemon, new FilesCopied(Map.of("a", stamp), Optional.empty()));
    }

    @Test
    void everyDaemonMustVouchForThisRound() {
        copy(1, "x");
        assertThat(sent).doesNotContain(new CheckFiles());
        copy(2, "x");
        assertThat(sent).contains(new CheckFiles());
        round.checked(1);
        round.changed(1, "a");
        round.checked(2);
        round.judged(new FilesJudged(7, true));
        round.judged(new FilesJudged(6, true));
        assertThat(outcomes).isEmpty();
        round.judged(new FilesJudged(7, true));
        assertThat(outcomes).containsExactly("copied");
    }

    @Test
    void aWriteOnAnotherNodeDuringTheCopySpoilsIt() {
        copy(1, "x");
        copy(2, "y");
        round.checked(1);
        round.changed(2, "a");
        round.checked(2);
        assertThat(outcomes).containsExactly("lapsed");
    }

    @Test
    void oneDoubtedCloseSpoilsIt() {
        round.judged(new FilesJudged(7, true));
        round.judged(new FilesJudged(7, false));
        round.checked(1);
        round.checked(2);
        assertThat(outcomes).containsExactly("lapsed");
    }

    @Test
    void differentFilesOfOneNameAreRefused() {
        copy(1, "x");
        copy(2, "y");
        round.checked(1);
        round.checked(2);
        assertThat(outcomes).singleElement().asString().contains("several nodes");
    }
}
