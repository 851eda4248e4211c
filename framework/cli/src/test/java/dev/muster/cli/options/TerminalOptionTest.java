package dev.muster.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.runtime.job.JobRequest;
import dev.muster.server.job.Caller;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalOptionTest {
    private static JobRequest request(String options) {
        List<Bytes> words =
                Stream.of((options + " app").split(" ")).map(Bytes::utf8).toList();
        return JobOptions.request(JobLine.parse("run", List.of(), words), new Environment(), List.of(), Caller.SELF);
    }

    @ParameterizedTest
    @CsvSource({"-n 2,-1,0", "--tty 3,3,-1", "-n 1 a : --tty 1,1,-1", "--tty none --stdin 1,-1,1"})
    void theRankWithTheTerminalLeavesNoOtherReader(String options, int terminal, int reader) {
        JobRequest request = request(options);
        assertThat(request.terminalRank()).isEqualTo(terminal);
        assertThat(request.inputRank()).isEqualTo(reader);
    }

    @ParameterizedTest
    @CsvSource({
        "--tty all,is no rank",
        "--tty 0-1,is no rank",
        "--tty=-1,is no rank",
        "--tty 99999999999,is no rank",
        "--tty 0 --stdin 0,beside --stdin",
        "--tty 0 --output-filename out,beside --output-filename",
        "--tty 0 --stdout-file out,beside --stdout-file",
        "--tty 0 --stderr-file out,beside --stderr-file",
        "--tty 0 a : --tty 1,--tty"
    })
    void whatCannotGoWithItIsRefused(String options, String message) {
        assertThatThrownBy(() -> request(options)).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }
}
