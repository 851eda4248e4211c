package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restarted rank reads its standard input again from the start, or the restart is refused. */
class RestartedInputTest {
    private static final String COUNT = " sh -c 'wc -l; test $MUSTER_EPOCH = 1'";

    @TempDir
    Path folder;

    private Run.Result shell(Site site, String script) {
        return site.muster(folder).shell("seq 5 >five; " + script);
    }

    private static List<String> restarted(Run.Result result) {
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.err()).contains("; restarting ");
        return result.lines();
    }

    @ParameterizedTest
    @EnumSource
    void aFileIsReadAgainFromWhereItStood(Site site) {
        assertThat(restarted(shell(site, "{ read -r first; $RUN --max-restarts 1 -n 1" + COUNT + "; } <five")))
                .containsExactly("4", "4");
    }

    @ParameterizedTest
    @EnumSource
    void aPipeIsKeptWhileItGoesOn(Site site) {
        List<String> sums = restarted(shell(site, """
                seq 2000000 | md5sum
                seq 2000000 | $RUN --max-restarts 1 -n 1 sh -c '[ $MUSTER_EPOCH = 1 ] && exec md5sum; head -c 100000 >/dev/null; exit 1'
                """));
        assertThat(sums).hasSize(2).containsOnly(sums.getFirst());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat five |", "<five"})
    void oneOfSeveralReadersIsRestartedAlone(String source) {
        String ranks = " --mca errmgr restart --stdin all -n 2 -l sh -c 'wc -l; test $MUSTER_RANK$MUSTER_EPOCH != 10'";
        assertThat(restarted(shell(Site.REMOTE, source + " $RUN" + ranks)))
                .containsExactlyInAnyOrder("[0] 5", "[1] 5", "[1] 5");
    }

    @Test
    void aRankOnTheHeadHasTheFileItselfEachTime() {
        assertThat(
                        restarted(
                                shell(
                                        Site.LOCAL,
                                        "$RUN --max-restarts 1 -n 1 sh -c 'test -f /dev/stdin && wc -l; test $MUSTER_EPOCH = 1' <five")))
                .containsExactly("5", "5");
    }

    @Test
    void aRestartPastTheLimitIsRefused() {
        Run.Result result =
                shell(Site.LOCAL, "cat five | $RUN --mca iof_base_input_limit 9 --max-restarts 1 -n 1" + COUNT);
        assertThat(result.failure(1)).contains("cannot restart: more than 9 bytes of standard input", "< FILE");
        assertThat(result.lines()).containsExactly("5");
    }

    @ParameterizedTest
    @EnumSource
    void aFileThatHasBeenCutShortOrRewrittenIsNotReadAgain(Site site) {
        Map.of("seq 2", "has been cut short", "seq 5 9", "has been changed").forEach((writer, why) -> {
            Run.Result result = shell(
                    site,
                    "seq 5 >in; touch -d yesterday in; $RUN --max-restarts 1 -n 1 sh -c 'wc -l; " + writer
                            + " >in; test $MUSTER_EPOCH = 1' <in");
            assertThat(result.status()).as(result.toString()).isNotZero();
            assertThat(result.err()).contains(why);
            assertThat(result.lines()).containsExactly("5");
        });
    }

    /** The job skips the first of five lines, saves in each epoch, and counts the rest. */
    private Run.Result afterASavedRun(Site site, String script) {
        return shell(site, """
                echo 'cd $MUSTER_SAVE_DIR; n=$((MUSTER_EPOCH + 1)); mkdir $n.tmp; mv $n.tmp $n; wc -l' >rank
                { read -r first; $RUN -n 1 --snapshot-dir snaps sh rank; } <five >/dev/null || exit
                """ + script);
    }

    @ParameterizedTest
    @EnumSource
    void aRestartThatIsGivenNoInputReadsTheStoredFile(Site site) {
        Run.Result result = afterASavedRun(site, "muster restart snaps && muster restart snaps --max-restarts 1");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactly("4", "4");
        assertThat(result.err()).contains("reading standard input from " + folder.resolve("five") + " again");
    }

    @Test
    void aRestartPrefersItsOwnInputAndStoresThat() {
        Run.Result result = afterASavedRun(Site.LOCAL, """
                seq 3 >three; muster restart snaps <three && muster restart snaps && seq 7 | muster restart snaps
                """);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactly("3", "3", "7");
        assertThat(result.err()).containsOnlyOnce(folder.resolve("three") + ", and now reads a pipe");
    }

    @Test
    void everyRestartThatLacksAPipedInputSaysSo() {
        String warning = "input was a pipe, which a snapshot does not keep";
        Run.Result piped = afterASavedRun(Site.LOCAL, "seq 7 | muster restart snaps && seq 7 | muster restart snaps");
        assertThat(piped.lines()).containsExactly("7", "7");
        assertThat(piped.err()).doesNotContain(warning);
        for (int restart = 0; restart < 2; restart++) {
            assertThat(shell(Site.LOCAL, "muster restart snaps").err()).contains(warning);
        }
        Run.Result without = shell(Site.LOCAL, "muster restart snaps --stdin none");
        assertThat(without.lines()).containsExactly("0");
        assertThat(without.err()).doesNotContain(warning);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm five", "seq 2 >five"})
    void aRestartIsRefusedWithoutTheWholeStoredFile(String damage) {
        Run.Result result = afterASavedRun(Site.LOCAL, damage + "; muster restart snaps");
        assertThat(result.failure(125)).contains("five, which is gone, unreadable or cut short", "--stdin none");
        assertThat(result.out()).isEmpty();
        Run.Result without = shell(Site.LOCAL, "muster restart snaps --stdin none");
        assertThat(without.status()).as(without.toString()).isZero();
        assertThat(without.lines()).containsExactly("0");
    }

    @Test
    void aJobThatRestartsNothingTakesOnlyWhatItReads() {
        assertThat(shell(Site.LOCAL, "cat five | { $RUN --mca errmgr continue -n 1 true; wc -l; }")
                        .success())
                .isEqualTo("5\n");
    }
}
