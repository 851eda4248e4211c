package dev.muster.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairedRatiosTest {
    /** The ratios are 1 to N. The ends are those of the sign test's tables. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5   | 99 | -   | -   | unknown: too few rounds
            6   | 6  | 1   | 6   | met
            10  | 8  | 2   | 9   | unknown: too much noise
            20  | 5  | 6   | 15  | missed
            100 | 61 | 40  | 61  | met
            """)
    void onlyAWholeIntervalDecides(int pairs, double most, String low, String high, String verdict) {
        PairedRatios ratios = new PairedRatios();
        for (int i = pairs; i > 0; i--) {
            ratios.add(2 * i, 2);
        }
        assertThat(ratios.ratio()).isEqualTo((pairs + 1) / 2.0);
        assertThat(Table.figure("%.0f", ratios.low())).isEqualTo(low);
        assertThat(Table.figure("%.0f", ratios.high())).isEqualTo(high);
        assertThat(ratios.verdict(most)).isEqualTo(verdict);
    }
}
