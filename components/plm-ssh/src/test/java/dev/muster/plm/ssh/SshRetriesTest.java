package dev.muster.plm.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.LocalMachine;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SshRetriesTest {
    private static final String ENDED = "ssh ended with status 255\n  ";
    private static final String HUNG_UP = "kex_exchange_identification: Connection closed by remote host\n"
            + "  Connection closed by UNKNOWN port 65535";

    private final SshRetries retries = new SshRetries(new LocalMachine().node(), 1);

    @ParameterizedTest
    @ValueSource(
            strings = {
                HUNG_UP,
                "ssh_exchange_identification: Connection closed by remote host",
                "ssh_exchange_identification: read: Connection reset by peer",
                "Connection closed by 192.0.2.1 port 22",
                "banner exchange: Connection to 192.0.2.1 port 22: Broken pipe"
            })
    void aDroppedLoginIsTriedAgainButNotForEver(String said) {
        assertThat(retries.pause(1, ENDED + said)).isPresent();
        assertThat(retries.pause(100, ENDED + said)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ann@jump: Permission denied (publickey).",
                "Host key verification failed.",
                "ssh: Could not resolve hostname jump: Name or service not known",
                "ssh: connect to host jump port 22: Connection refused",
                "channel 0: open failed: connect failed: Name or service not known",
                "Access denied by pam_slurm_adopt: you have no active jobs on this node",
                "/bin/sh: 1: exec: nc: not found"
            })
    void aLastingFailureIsNotTriedAgainEvenAtAJumpHost(String said) {
        assertThat(retries.pause(1, ENDED + said)).isEmpty();
        assertThat(retries.pause(1, ENDED + said + "\n  " + HUNG_UP)).isEmpty();
    }

    @Test
    void aRemoteCommandsFailureIsNoDroppedLogin() {
        assertThat(retries.pause(1, "ssh ended with status 1\n  " + HUNG_UP)).isEmpty();
    }

    @Test
    void pausesDifferAndGrowToALimit() {
        assertThat(retries.pause(1, ENDED + HUNG_UP).orElseThrow()).isLessThanOrEqualTo(Duration.ofMillis(200));
        assertThat(Stream.generate(() ->
                                retries.pause(70, ENDED + HUNG_UP).orElseThrow().toMillis())
                        .limit(100)
                        .distinct())
                .hasSizeGreaterThan(10)
                .allMatch(pause -> pause >= 750 && pause <= 3000);
    }
}
