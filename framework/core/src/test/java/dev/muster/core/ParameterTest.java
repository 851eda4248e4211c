package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParameterTest {
    private static final Parameter<Integer> COUNT = Parameter.integer("a_b_count", 2, 1, 9, "Help.");
    private static final Parameter<Boolean> FLAG = Parameter.flag("a_b_flag", true, "Help.");
    private static final Parameter<Duration> WAIT = Parameter.seconds("a_b_wait", 3, "Help.");

    @Test
    void defaultsParse() {
        assertThat(COUNT.parse(COUNT.defaultText(), "the default")).isEqualTo(2);
        assertThat(FLAG.parse(FLAG.defaultText(), "the default")).isTrue();
        assertThat(WAIT.parse(WAIT.defaultText(), "the default")).hasSeconds(3);
    }

    @Test
    void spaceAndLetterCaseDoNotMatter() {
        assertThat(COUNT.parse("\t9\r", "a file")).isEqualTo(9);
        assertThat(FLAG.parse(" Yes ", "a file")).isTrue();
        assertThat(FLAG.parse("OFF", "a file")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0,0", "' 1.5 ',1500", "0.0001,1", "1e3,1000000"})
    void secondsMayHaveAFractionAndOnlyZeroIsZero(String text, long millis) {
        assertThat(WAIT.parse(text, "a file")).hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "NaN", "Infinity", "5s", "2d", "1e400", "99999999999"})
    void everyTypeRefusesNonsense(String text) {
        for (Parameter<?> parameter : List.of(COUNT, FLAG, WAIT)) {
            assertThatThrownBy(() -> parameter.parse(text, "a file")).isInstanceOf(Refusal.class);
        }
    }

    @Test
    void aRefusalShowsTheValueItsSourceAndWhatIsAccepted() {
        assertThatThrownBy(() -> COUNT.parse("10", "the command line"))
                .hasMessage("a_b_count cannot be '10' (from the command line)\nIt must be a whole number from 1 to 9.");
    }
}
