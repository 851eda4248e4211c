package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.dialect.ShellWords;
import dev.muster.runtime.job.JobRequest;
import dev.muster.server.job.Caller;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchLineTest {
    private static JobLine parse(String words) {
        return JobLine.parse("run", List.of(), ShellWords.split(words));
    }

    private static JobRequest request(JobLine line) {
        return JobOptions.request(BatchLine.fill(line), new Environment(), List.of(), Caller.SELF);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            output-filename | logs/{line}/{rank}  | logs/17/{rank}
            snapshot-dir    | https://s/{line}    | https://s/17
            wdir            | case{line}.{line}   | case17.17
            stdout-file     | {line}.{rank}       | 17.{rank}
            stderr-file     | {{{line}}           | {{17}
            stdout-file     | {{line}/{job}       | 17/{job}
            tag-format      | {line}:{{           | 17:{{
            rank-env        | SEED={line}0{rank}  | SEED=170{rank}
            x               | A={line}            | A={line}
            """)
    void namesAndPatternsGetTheNumber(String option, String given, String filled) {
        JobLine job = parse("--batch-line=17 a : --" + option + " " + given + " b");
        assertThat(Syntax.single(BatchLine.fill(job).lines(), option)).contains(filled);
        assertThat(Syntax.single(job.lines(), option)).contains(given);
    }

    @Test
    void everyProgramGetsTheNumberAndASnapshotKeepsIt() {
        JobLine job = BatchLine.fill(parse("--batch-line=17 --stdout-file {line}.out a : b"));
        JobRequest again = request(StoredJob.of(job, Bytes.utf8("/w"), new Environment(), List.of())
                .line());
        assertThat(again.layout().batchLine()).hasValue(17);
        assertThat(again.fileNames()).containsExactly(Bytes.utf8("/w/17.out"));
        assertThat(again.programs())
                .hasSize(2)
                .allMatch(program ->
                        program.variables().text("MUSTER_BATCH_LINE").orElse("").equals("17"));
    }

    @Test
    void outsideABatchANameStaysAsItIsAndAPatternIsRefused() {
        assertThat(request(parse("--output-filename {line} a")).filePrefix()).contains(Bytes.utf8("{line}"));
        assertThatThrownBy(() -> request(parse("--stdout-file {line} a")))
                .hasMessageContaining("Only a job of --batch");
    }

    @ParameterizedTest
    @CsvSource({"--batch-line=0", "--batch-line=x", "--batch-line=99999999999999999999", "--batch-line=1 --batch-line=2"
    })
    void aBadNumberIsRefused(String options) {
        assertThatThrownBy(() -> request(parse(options + " a"))).hasMessageContaining("--batch-line");
    }

    @ParameterizedTest
    @CsvSource({"output-filename,a{id}", "snapshot-dir,a", "stdout-file,{rank}", "stderr-file,{{id}"})
    void aSharedNameMustDifferFromJobToJob(String option, String name) {
        assertThatThrownBy(() -> BatchLine.checkShared(parse("--" + option + " " + name)))
                .hasMessageContaining("Put {line} into the name");
        assertThat(Syntax.single(
                        BatchLine.checkShared(parse("--" + option + " {line}" + name))
                                .lines(),
                        option))
                .contains("1" + name);
    }
}
