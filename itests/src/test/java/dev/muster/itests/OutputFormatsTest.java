package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Output in files and as JSON Lines. */
class OutputFormatsTest {
    @TempDir
    Path folder;

    private Run.Result shell(String script) {
        return Muster.local().in(folder).shell(script);
    }

    @ParameterizedTest
    @EnumSource
    void eachRankHasAFileAndTheConsoleStaysEmpty(Site site) {
        assertThat(site.muster(folder)
                        .shell(
                                "$RUN -n 2 -l --output-filename a/b/out sh -c '[ $MUSTER_RANK = 0 ] || { echo one; echo two >&2; }'")
                        .success())
                .isEmpty();
        assertThat(folder.resolve("a/b/out.1.0")).isEmptyFile();
        assertThat(Run.read(folder.resolve("a/b/out.1.1")).lines()).containsExactlyInAnyOrder("[1] one", "[1] two");
    }

    @Test
    void thePrefixIsBytesAndRanksArePadded() {
        assertThat(shell(
                                "p=$'\\xff'; muster run -n 10 --output-filename $p/$p printenv MUSTER_RANK; cat $p/$p.1.0{0,9}; rm -r $p")
                        .success())
                .isEqualTo("0\n9\n");
    }

    @Test
    void anUnwritablePrefixStartsNoRankAndAFullDiskIsAnError() {
        assertThat(shell("touch file; muster run -n 1 --output-filename file/out touch ran")
                        .failure(125))
                .contains("cannot create file/out.1.0: Not a directory");
        assertThat(folder.resolve("ran")).doesNotExist();
        assertThat(shell("ln -s /dev/full out.1.0; muster run -n 1 --output-filename out echo lost")
                        .failure(125))
                .contains("cannot write to out.1.0: No space left on device");
    }

    @ParameterizedTest
    @EnumSource
    void jsonCarriesTextAndOtherBytes(Site site) {
        List<JsonObject> records = site
                .muster(folder)
                .shell("$RUN -n 1 --mca iof json sh -c 'printf \"\\303\\251\\n\"; printf \"\\377\" >&2'")
                .successLines()
                .stream()
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .filter(record -> record.get("type").getAsString().equals("output"))
                .toList();
        assertThat(records)
                .map(record -> record.get("rank") + " " + record.get("stream") + " " + record.get("text") + " "
                        + record.get("base64"))
                .containsExactlyInAnyOrder("0 \"stdout\" \"é\\n\" null", "0 \"stderr\" null \"/w==\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-n 1 | console",
                "--output-filename o | files",
                "--mca iof json | json",
                "--mca iof json --output-filename o | json files",
                "--mca iof console --output-filename o | console files",
                "--mca iof ^json | console"
            })
    void onlyThoseAskedForAreUsed(String options, String used) {
        Run.Result result = shell("muster run --mca iof_base_verbose 1 " + options + " true");
        assertThat(result.status()).isZero();
        assertThat(result.err().lines().map(line -> line.replaceAll(".* using ", "")))
                .containsExactly(used.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--mca iof files | Add --output-filename",
                "--mca iof json,console | both write to standard output",
                "--mca iof ^files --output-filename o | needs iof files",
                "--output-filename \"\" | have no name"
            })
    void choicesThatCannotWorkAreRefused(String options, String words) {
        assertThat(shell("muster run " + options + " true").failure(125)).contains(words);
    }

    @Test
    void jsonTellsOfAnotherSinksFailureAndEndsWithTheRealStatus() {
        Run.Result result =
                shell("ln -s /dev/full out.1.0; muster run -n 1 --mca iof json --output-filename out echo lost");
        assertThat(result.status()).isEqualTo(125);
        List<JsonObject> records = result.out()
                .lines()
                .map(line -> JsonParser.parseString(line).getAsJsonObject())
                .toList();
        assertThat(records)
                .anyMatch(record -> record.has("message")
                        && record.get("message").getAsString().contains("No space left"));
        assertThat(records.getLast().get("status").getAsInt()).isEqualTo(125);
    }
}
