package dev.muster.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.dialect.ShellWords;
import dev.muster.server.batch.BatchFile;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchPartsTest {
    private static List<String> read(String content) {
        BatchFile file = new BatchFile("jobs", new ByteArrayInputStream(content.getBytes(UTF_8)), 0, ShellWords::split);
        List<String> jobs = new ArrayList<>();
        for (BatchFile.JobEntry line = file.next(); line != null; line = file.next()) {
            jobs.add(line.number() + " " + (line.fault() == null ? line.words() : "is bad"));
        }
        return jobs;
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void aFileReadsTheSameHoweverItWasSaved(String end) {
        assertThat(read(String.join(end, "\uFEFF# jobs", "", " -n\t2 a 'b c' $é # why ", "a \"open", "\t", "last")))
                .containsExactly("3 [-n, 2, a, b c, $é]", "4 is bad", "6 [last]");
    }

    @Test
    void whatIsNoBatchFileIsRefused() {
        assertThatThrownBy(() -> read("a\nb\0")).hasMessageStartingWith("jobs, line 2: this is not UTF-8 text");
        assertThatThrownBy(() -> read("a".repeat(BatchFile.MAX_LINE_BYTES + 1))).hasMessageContaining("limit of 4 MiB");
    }

    @Test
    void aLineReplacesTheSharedOptionsOfItsKindAndAddsToVariables() {
        Syntax syntax = JobLine.empty("run", List.of()).syntax();
        BatchDefaults defaults = new BatchDefaults(
                Stream.of("-np 2", "-x A=1", "-H a", "-l", "-genv B x=y", "--timeout=5")
                        .map(ShellWords::split)
                        .toList(),
                words -> Stream.of(syntax.parse(words).line().getOptions())
                        .map(option -> ShellWords.split(
                                Syntax.dashed(option) + " " + String.join(" ", option.getValuesList())))
                        .toList());
        assertThat(defaults.applyTo(ShellWords.split("-n 3 -x A=2 -f hosts prog --timeout 1")))
                .isEqualTo(ShellWords.split("-x A=1 -l -genv B x=y --timeout=5 -n 3 -x A=2 -f hosts prog --timeout 1"));
    }
}
