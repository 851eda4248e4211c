package dev.muster.odls.spawn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Environment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostSystemTest {
    @ParameterizedTest
    @CsvSource({"4.18.0-553.el8_10.x86_64,2.28", "5.3.18-150300.59-default,2.31", "10.0,3.0", "odd,unknown"})
    void theFloorAndAboveAreAccepted(String kernel, String glibc) {
        assertThatCode(new HostSystem(kernel, glibc, "UTF-8", false, List.of())::check)
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({"3.10.0-1160.el7.x86_64,2.28", "4.9.0,2.28", "5.3.18,2.26", "4.18,2.3"})
    void anOlderSystemIsNamed(String kernel, String glibc) {
        assertThatThrownBy(new HostSystem(kernel, glibc, "UTF-8", false, List.of())::check)
                .hasMessageContainingAll("Linux " + kernel + " and glibc " + glibc, "RHEL 8");
    }

    @Test
    void allThatFallsShortIsToldAtOnce() {
        assertThatThrownBy(new HostSystem("6.1", "2.36", "ANSI_X3.4-1968", true, List.of("find", "sed"))::check)
                .hasMessageContainingAll("C.UTF-8", "noexec", "lack of find, sed");
    }

    @Test
    void thisHostIsRead() {
        HostSystem system = HostSystem.read(new Environment());

        assertThat(system.glibc()).matches("2\\.\\d+.*");
        assertThat(system.missingPrograms()).isEmpty();
    }
}
