package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.iof.Output;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.protocol.VariableRules;
import dev.muster.server.job.Caller;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobOptionsTest {
    private final Environment callers = Environment.of(ShellWords.split("A1=1 A2=2 B=3 MUSTER_X=4"));

    private static JobLine line(String text) {
        return JobLine.parse("run", List.of(), ShellWords.split(text));
    }

    private JobRequest request(JobLine line) {
        return JobOptions.request(line, callers, List.of(), Caller.SELF);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            p                                    | A1 A2 B MUSTER_X
            --genvlist A* p                      | A1 A2
            --genvlist A1 --genvlist B p         | A1 B
            --genvlist * --genvlist ^A* p        | B MUSTER_X
            --genvlist '' -x A* p                | A1 A2
            --genvlist B p : --envlist A1 q      | A1
            --genvlist B --envlist A1 p : q      | B
            --unset-env A*,MUSTER_X p            | B
            --unset-env ^B -x A1 p               | B MUSTER_X A1
            --unset-env * p : q                  | A1 A2 B MUSTER_X
            """)
    void theLastProgramGetsOnAnotherHost(String line, String names) {
        ProgramSpec program = request(line(line)).programs().getLast();
        Environment sent = VariableRules.select(program.rules().sent(), callers);
        assertThat(program.rules().leftOf(sent).setAll(program.variables()).names())
                .containsExactly(names.split(" ", -1));
    }

    @Test
    void numbersAreRead() {
        JobRequest request = request(line("--umask 027 --stdin 6,2-4 --forward-signals sigalrm,TERM,24 p"));
        assertThat(request.conditions().umask()).isEqualTo(0b000_010_111);
        assertThat(request.inputRanks().toArray()).containsExactly(2, 3, 4, 6);
        assertThat(request.forwardedSignals()).containsExactly(14, 15, 24);
    }

    @Test
    void aStoredPatternKeepsItsFolderAsText() {
        StoredJob stored = StoredJob.of(line("--stdout-file o.{rank} p"), Bytes.utf8("/{a}"), callers, List.of());
        JobRequest request = request(stored.movedTo(Bytes.utf8("/{b}")).line());
        assertThat(request.layout().file(Output.Channel.STDOUT).orElseThrow().text())
                .hasToString("/{{b}/o.{rank}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --umask 8                             | is no umask
            --stdin 4-2                           | runs backwards
            --stdin 1,                            | a list such as
            --forward-signals KILL                | cannot forward the signal 'KILL'
            --rank-env A                          | takes NAME=PATTERN
            --genvlist A=1                        | takes names
            --unset-env A --unset-env ^B          | must be the only one
            --stdout-file ''                      | has an empty name
            --stderr-file e --output-filename o   | is given beside
            """)
    void badValuesAreRefused(String options, String message) {
        assertThatThrownBy(() -> request(line(options + " p")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }
}
