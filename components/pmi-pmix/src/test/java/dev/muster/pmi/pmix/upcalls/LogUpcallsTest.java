package dev.muster.pmi.pmix.upcalls;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogUpcallsTest {
    private static String topic(String text, String host, int pid) {
        return LogUpcalls.topicOf(text.replace("HOST", host).replace("NUMBER", Integer.toString(pid)), host);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bad\nHost:   HOST.site\n",
                "bad\n  Local host: HOST\n  Local PID: NUMBER",
                "[HOST:NUMBER] bad",
                "HOST is bad"
            })
    void theSendersHostAndProcessMakeNoOtherTopic(String text) {
        assertThat(topic(text, "node1", 12))
                .isEqualTo(topic(text, "node22", 345))
                .contains("bad");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Host: HOST\nDevice: mlx5_NUMBER", "Peer host: nodeNUMBER"})
    void anyOtherDifferenceDoes(String text) {
        assertThat(topic(text, "node1", 12)).isNotEqualTo(topic(text, "node1", 13));
    }
}
