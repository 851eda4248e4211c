package dev.muster.server.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.runtime.counters.NodeCounters;
import dev.muster.runtime.counters.RankCounters;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadMeterTest {
    private final LoadMeter meter = new LoadMeter();

    private static NodeCounters rankZero(int jobNumber, int launch, long ageMs, long cpuMs, long outputBytes) {
        RankCounters rank = new RankCounters(0, 7, "running", ageMs, cpuMs, 2, outputBytes, 1500);
        return new NodeCounters(jobNumber, launch, "a", NodeCounters.answerOf(List.of(rank)), Ranges.NONE, false);
    }

    private static RankLoad load(int jobNumber, double cpuPercent, double rate) {
        return new RankLoad(jobNumber, 0, "a", 7, "running", cpuPercent, 2048, rate, 1.5);
    }

    @Test
    void ratesAreAveragesAtFirstAndThenThoseSinceTheLastLook() {
        assertThat(meter.measure(List.of(rankZero(1, 0, 10_000, 5000, 100)))).containsExactly(load(1, 50, 10));
        assertThat(meter.measure(List.of(rankZero(1, 0, 12_000, 9000, 100)))).containsExactly(load(1, 200, 0));
        assertThat(meter.measure(List.of(rankZero(1, 0, 13_000, 1000, 400)))).containsExactly(load(1, 0, 300));
    }

    @Test
    void aRestartedRankCountsAnewAndASpawnedOneApart() {
        meter.measure(List.of(rankZero(1, 0, 10_000, 5000, 100)));
        assertThat(meter.measure(List.of(
                        rankZero(2, 1, 1000, 100, 0), rankZero(1, 2, 1000, 1000, 5), rankZero(1, 0, 11_000, 0, 100))))
                .containsExactly(load(1, 100, 5), load(2, 10, 0));
    }

    @Test
    void afterASilenceRatesCountFromTheLastAnswer() {
        meter.measure(List.of(rankZero(1, 0, 10_000, 10_000, 100)));
        meter.measure(List.of(new NodeCounters(1, 0, "a", Bytes.EMPTY, Ranges.of(0), false)));
        assertThat(meter.measure(List.of(rankZero(1, 0, 14_000, 10_000, 100)))).containsExactly(load(1, 0, 0));
    }

    @Test
    void ranksWithoutAnAnswerAreSilentOrLost() {
        assertThat(meter.measure(List.of(
                        new NodeCounters(1, 0, "a", Bytes.EMPTY, Ranges.of(0, 2), false),
                        new NodeCounters(1, 0, "b", Bytes.EMPTY, Ranges.of(1), true))))
                .map(RankLoad::state)
                .containsExactly("silent", "lost", "silent");
    }
}
