package dev.muster.ras;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostSyntaxTest {
    @TempDir
    Path folder;

    private List<String> read(String content) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), content);
        return HostSyntax.readFile("hostfile", file.toString()).stream()
                .map(host -> (host.user() == null ? "" : host.user() + "@") + host.name() + " "
                        + (host.basis() == Host.Basis.STATED ? host.slots() : "cores")
                        + (host.maxSlots() < Host.MAX_SLOTS ? "/" + host.maxSlots() : ""))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.example.org            | a.example.org cores
            a slots=4 max_slots=8    | a 4/8
            a max-slots=8 cpu=4      | a 4/8
            a max_slots=8            | a 8/8
            a Count = 4 # big        | a 4
            me@a:4                   | me@a 4
            a:2 user=me              | me@a 2
            n[08-09]:2               | n08 2,n09 2
            fe80::1%eth9 slots=3     | fe80::1%eth9 3
            """)
    void readsALine(String line, String hosts) throws IOException {
        assertThat(read(line)).containsExactly(hosts.split(","));
    }

    @Test
    void readsAFileFromAnyEditor() throws IOException {
        assertThat(read("\uFEFF# rack\r\n\r\n\tb\tSlots\t= 2 \r\na\r\nb")).containsExactly("b 2", "a cores", "b cores");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a slots=four          | four' is not a number
            a slots=-1            | -1' is not a number
            a:99999999999         | from 0 to 10000000
            a:4:x                 | 4:x' is not a number
            a slots=              | NAME=VALUE
            a b                   | NAME=VALUE
            slots=4               | NAME=VALUE
            ,                     | names no host
            a slot=4              | slot' is not a setting
            a:2 slots=4           | slots is given twice
            a slots=4 max_slots=2 | max_slots=2
            a group=r1,r2         | not a group name
            a binding=cache       | cache' is not a binding
            a binding=map=1,,0    | is not a binding
            a ifhn=a/b            | not a host name
            a;b                   | not a host name
            -v                    | start with a dash
            -l@a                  | start with a dash
            n[3-1]                | runs backwards
            n[1-1000000]          | limit of 1000000 hosts
            """)
    void refusesALineWithItsPlace(String line, String reason) {
        assertThatThrownBy(() -> read("good\n\n" + line))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("hosts, line 3: ", reason);
    }

    @Test
    void refusesAFileWithNoHost() {
        assertThatThrownBy(() -> read("# none\n")).isInstanceOf(Refusal.class).hasMessageContaining("names no host");
    }
}
