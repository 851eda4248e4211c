package dev.muster.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.dialect.ShellWords;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EachTemplateTest {
    private static EachTemplate template(String command, String... options) {
        return new EachTemplate(Stream.of(options).map(ShellWords::split).toList(), ShellWords.split(command));
    }

    private static List<String> fill(EachTemplate template, String line) {
        return template.fill(Bytes.latin1(line), 7).stream()
                .map(Bytes::toLatin1)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {" a  b ", "$1 \\ 'x\" ; *", "{} {#} {line}", "# no comment", "-n", "\u00ff"})
    void aLineIsOneArgumentWhateverItHolds(String line) {
        assertThat(EachTemplate.split(line)).containsExactly(Bytes.latin1(line));
        assertThat(fill(template("solver {} --in={} out.{#}.{line}", "-x A={}"), line))
                .containsExactly("-x", "A=" + line, "solver", line, "--in=" + line, "out.7.7");
    }

    @Test
    void aLineBecomesNoOptionNoSeparatorAndNoFieldOfAPattern() {
        assertThat(fill(template("solver {}"), ":")).containsExactly("--", "solver", ":");
        assertThat(fill(template("-- solver {}"), ":")).containsExactly("--", "solver", ":");
        assertThat(fill(template("{} a", "-l"), "-n4")).containsExactly("-l", "--", "-n4", "a");
        assertThatThrownBy(() -> fill(template("a {} : b"), ":")).hasMessageContaining("between programs");
        assertThat(fill(template("a", "--stdout-file {}.{rank}"), "{host}"))
                .containsExactly("--stdout-file", "{{host}.{rank}", "a");
    }

    @Test
    void aCommandThatIgnoresTheLineIsRefused() {
        assertThatThrownBy(template("solver", "-n 2")::requireField).hasMessageContaining("no {} for the line");
    }
}
