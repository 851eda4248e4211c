package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostListTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[1-3]           | n1 n2 n3                | n[1-3]
            n[08-11]         | n08 n09 n10 n11         | n[08-11]
            n[9-10,010]      | n9 n10 n010             | n[9-10,010]
            a1,b[2,4-5],c    | a1 b2 b4 b5 c           | a1,b[2,4-5],c
            r[1-2]n[01-02]   | r1n01 r1n02 r2n01 r2n02 | r1n[01-02],r2n[01-02]
            n[1-2]-ib0       | n1-ib0 n2-ib0           | n[1-2]-ib0
            10.0.0.[1-2]     | 10.0.0.1 10.0.0.2       | 10.0.0.[1-2]
            n2, n1 n1,,a,a,  | n2 n1 n1 a a            | n[2,1,1],a,a
            """)
    void expandsAndCompresses(String text, String names, String compressed) {
        assertThat(HostList.parse(text).names()).containsExactly(names.split(" "));
        assertThat(HostList.parse(text)).hasToString(compressed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[3-1]                       | runs backwards
            n[1-                         | never closed
            n1]                          | no '[' before it
            n[]                          | no number
            n[1-[2]]                     | no number
            n[1-9999999999]              | limit of 1000000 names
            r[1-1001]n[1-1000]           | limit of 1000000 names
            a[1-600000],b[1-600000]      | limit of 1000000 names
            n[1-99999999999999999999999] | up to 18 digits
            """)
    void refuses(String text, String reason) {
        assertThatThrownBy(() -> HostList.parse(text))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(text, reason);
    }

    @Test
    void printsOddNames() {
        List<String> odd = List.of("", "", "n[", "n99999999999999999998", "n99999999999999999999", "\u0663", "\u0664");
        assertThat(HostList.of(odd)).hasToString(String.join(",", odd));
    }

    @Provide
    Arbitrary<List<String>> names() {
        return Arbitraries.strings()
                .withChars("n0129.")
                .ofMinLength(1)
                .ofMaxLength(3)
                .list();
    }

    @Property(seed = "1")
    void compressedFormGivesTheNamesBack(@ForAll("names") List<String> names) {
        assertThat(HostList.parse(HostList.of(names).toString()).names()).isEqualTo(names);
    }

    @Property(seed = "1", tries = 200)
    void subtractsWhatItFinds(@ForAll("names") List<String> names, @ForAll("names") List<String> others) {
        HostList excluded = HostList.of(others);
        assertThat(HostList.of(names).minus(excluded).names())
                .isEqualTo(names.stream()
                        .filter(name -> excluded.indexOf(name) < 0)
                        .toList());
    }

    @Test
    void expandsAsSlurmDoes(@TempDir Path folder) throws Exception {
        Path scontrol = Path.of("/usr/bin/scontrol");
        assumeTrue(Files.isExecutable(scontrol) || "true".equals(System.getenv("CI")), "scontrol is not installed");
        String text = "n[1-3],n[08-11],a1,b[2,4-5],c,r[1-2]n[01-02],10.0.0.[1-2],n[3,1,1],x[098-101,9-10]";
        Path settings = Files.writeString(folder.resolve("slurm.conf"), "ClusterName=test\nSlurmctldHost=localhost\n");
        ProcessBuilder command = new ProcessBuilder(scontrol.toString(), "show", "hostnames", text);
        command.environment().put("SLURM_CONF", settings.toString());
        try (BufferedReader output = command.start().inputReader()) {
            assertThat(HostList.parse(text).names()).isEqualTo(output.lines().toList());
        }
    }
}
