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
    void aShellsOwnVariablesStay() {
        assertThat(fill(template("sh -c '${#} ${line} {#}' {}"), "a"))
                .containsExactly("sh", "-c", "${#} ${line} 7", "a");
    }

    @Test
    void aLineStaysTextInTheOptionsForRestartFiles() {
        assertThat(fill(template("p", "--snapshot-files {}.cpt", "--restart-args '{} {file}'"), "c[1]*"))
                .containsExactly("--snapshot-files", "c[[]1][*].cpt", "--restart-args", "c[1]* {file}", "p");
        assertThatThrownBy(() -> fill(template("p", "--restart-args '{} {file}'"), "a b"))
                .hasMessageContaining("Write {args}");
        assertThat(fill(template("p {}", "--restart-args {args}"), "a b")).endsWith("{args}", "p", "a b");
    }

    @Test
    void jobsMayNotWatchTheSameRestartFiles() {
        template("p {}", "--snapshot-files {line}.cpt").requireOwnRestartFiles();
        template("p", "--snapshot-files st.*", "--wdir {}").requireOwnRestartFiles();
        assertThatThrownBy(template("p {}", "--snapshot-files st.*")::requireOwnRestartFiles)
                .hasMessageContaining("the same --snapshot-files");
        assertThatThrownBy(template("p", "--snapshot-files=/st.*", "--wdir {}")::requireOwnRestartFiles)
                .hasMessageContaining("the same --snapshot-files");
    }

    @Test
    void aCommandThatIgnoresTheLineIsRefused() {
        assertThatThrownBy(template("solver", "-n 2")::requireField).hasMessageContaining("no {} for the line");
    }
}
