package dev.muster.runtime.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static String remedyFor(String lastLine) {
        return Diagnosis.ofCommand(
                        "agent node1 '/opt/m/bin/muster daemon /jdk 1'\nagent ended with status 127\n  " + lastLine)
                .remedyForStart("Check the login.");
    }

    @Test
    void aMissingMusterIsAnsweredWithBothOptions() {
        assertThat(remedyFor("bash: line 1: /opt/m/bin/muster: No such file or directory"))
                .startsWith("Check the login.")
                .contains("--prefix", "--preload-muster");
    }

    @Test
    void anAgentThatTookTheLineForAProgramIsToldOfThePlaceholder() {
        assertThat(remedyFor("failed to execute /opt/m/bin/muster daemon /jdk 1: No such file or directory"))
                .contains("{host}")
                .doesNotContain("--prefix");
    }
}
