package dev.muster.cli.dialect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.PlacementRequest.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppFileTest {
    @TempDir
    Path folder;

    /** Takes the file with one character per byte. */
    private JobLine job(String content, String... typed) throws IOException {
        Path file = Files.writeString(folder.resolve("apps"), content, ISO_8859_1);
        return new TypedLine(folder)
                .read(Stream.concat(Stream.of("--app", file.toString()), Stream.of(typed))
                        .toList())
                .line();
    }

    @Test
    void splitsAsAShellDoesAndKeepsTheBytes() throws IOException {
        JobLine job = job(
                "\u00EF\u00BB\u00BF# two\r\n-n 1\ta 'b c' \"d\\\"\\e\" f\\ g '' h#i # j\r\n\r\n// k\nl \u00FF : //m // n");
        assertThat(job.commands().stream()
                        .map(words -> words.stream().map(Bytes::toLatin1).toList()))
                .containsExactly(List.of("a", "b c", "d\"\\e", "f g", "", "h#i"), List.of("l", "\u00FF", ":", "//m"));
    }

    @Test
    void addsWhatWasTypedToLinesThatLackIt() throws IOException {
        JobLine job = job("-np 1 -H a A\nB\n-f own C", "-n", "2", "-H", "b", "--hostfile", "all", "--nolocal");
        PlacementRequest request = PlacementOptions.request(job.lines());
        assertThat(request.programs())
                .containsExactly(
                        new Part(OptionalInt.of(1), "a", "all"),
                        new Part(OptionalInt.of(2), "b", "all"),
                        new Part(OptionalInt.of(2), null, "own"));
        assertThat(request.noLocal()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 2           | no program follows
            -n two A       | cannot be 'two'
            -H n[3-1] A    | n[3-1]
            --hots a A     | there is no option '--hots'
            --app other A  | cannot name another
            A "b           | is not closed
            A \\           | ends in a backslash
            """)
    void refusesWithTheLine(String line, String reason) {
        assertThatThrownBy(() -> job("A\n" + line))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("apps, line 2: ", reason);
    }

    @Test
    void refusesAnEmptyFileAndAProgramBesideIt() {
        assertThatThrownBy(() -> job("# none")).hasMessageContaining("names no program");
        assertThatThrownBy(() -> job("A", "B")).hasMessageContaining("beside a program");
    }
}
