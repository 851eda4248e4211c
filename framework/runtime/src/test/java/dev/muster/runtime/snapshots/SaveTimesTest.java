package dev.muster.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SaveTimesTest {
    private long nowNs;

    @ParameterizedTest
    @CsvSource({
        "ask save end, true",
        "ask end save, true",
        "ask save end hour, true",
        "ask timeout hour save end, true",
        "ask save ask timeout end, true",
        "save end, false",
        "ask end, false",
        "ask unhandled save end, false",
        "ask save hour end, false",
        "ask save ask save end, false"
    })
    void onlyAnEndSoonAfterTheFirstAnswerMayBeAPartOfIt(String steps, boolean expected) {
        SaveTimes times = new SaveTimes(() -> nowNs, new HashMap<>(), Map.of());
        for (String step : steps.split(" ", -1)) {
            switch (step) {
                case "ask" -> times.asked();
                case "save" -> times.complete(1);
                case "timeout" -> times.refused(true);
                case "unhandled" -> times.refused(false);
                case "end" -> times.ended();
                default -> nowNs += Duration.ofHours(1).toNanos();
            }
        }
        assertThat(times.endedOnRequest(Duration.ofMinutes(10))).isEqualTo(expected);
    }
}
