package dev.muster.iof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankPatternTest {
    private static final Namespace JOB =
            new Namespace("name", List.of("a", "b"), TaskMap.of(0, 1, 0, 1, 0, 1, 0, 1, 0, 0), List.of(3, 7), 16);

    private static Bytes tagOfRank5(Bytes pattern) {
        return RankPattern.parse(pattern, RankPattern.Purpose.TAG)
                .fill(
                        new OutputRequest("beef", 2, JOB, true, false, Optional.empty(), false),
                        new Output(5, Output.Channel.STDERR, Bytes.EMPTY, Instant.parse("2026-03-15T12:00:09Z")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {rank} {padded_rank} {size}           | 5 05 10
            {local_rank}/{local_size}             | 2/4
            {host} {node} {nodes} {universe}      | b 1 2 16
            {program} {programs} {program_sizes}  | 1 2 3 7
            {id}.{job}.{spawn}.{stream}           | beef.2.1.stderr
            {time:MMM uuuu ss}                    | Mar 2026 09
            {{rank} {{{rank}} %r                  | {rank} {5} %r
            """)
    void fieldsAreFilledIn(String pattern, String tag) {
        assertThat(tagOfRank5(Bytes.utf8(pattern))).hasToString(tag);
    }

    @Test
    void quotedTextStaysAsItIs() {
        Bytes text = Bytes.latin1("ÿ{rank}{{ {");
        assertThat(tagOfRank5(RankPattern.quote(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {rank      | TAG      | is not closed
            {rnak}     | TAG      | Its fields are rank,
            {time:bb}  | TAG      | is no format of a time
            {time:pu}  | TAG      | is no format of a time
            {time}     | FILE     | cannot have the field {time}
            {stream}   | VARIABLE | cannot have the field {stream}
            """)
    void aBadPatternIsRefused(String pattern, RankPattern.Purpose purpose, String message) {
        assertThatThrownBy(() -> RankPattern.parse(Bytes.utf8(pattern), purpose))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }
}
