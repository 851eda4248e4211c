package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.odls.LocalRanks;
import dev.muster.sensor.Liveness;
import dev.muster.sensor.RankHistory;
import dev.muster.sensor.Sensor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What every sensor component must do, in virtual time. Its parameters have their defaults. */
public abstract class SensorContract {
    protected final VirtualLoop loop = new VirtualLoop();
    private final List<String> calls = new ArrayList<>();

    protected SensorContract() {}

    protected abstract Sensor component();

    private Optional<Liveness> watchDaemonOne(Runnable beaten) {
        Optional<Liveness> liveness = component().watchDaemons(new TestNode(0, loop), new Liveness.Neighbours() {
            @Override
            public void beat(int daemon) {
                calls.add("beat");
                loop.post(beaten);
            }

            @Override
            public void silent(int daemon, String reason) {
                calls.add("silent");
            }
        });
        liveness.ifPresent(watch -> watch.watchStarted(1));
        return liveness;
    }

    private Optional<RankHistory> watchRankZero() {
        return component().watchRanks(new TestNode(0, loop), () -> {
            calls.add("usage");
            return Map.of(0, new LocalRanks.Usage(1, 1, false));
        });
    }

    @Test
    public void itWatchesSomethingAndStopsWhenClosed() {
        Optional<Liveness> liveness = watchDaemonOne(() -> {});
        Optional<RankHistory> history = watchRankZero();
        assertThat(liveness.isPresent() || history.isPresent()).isTrue();
        liveness.ifPresent(Liveness::close);
        history.ifPresent(RankHistory::close);
        calls.clear();
        loop.advance(Duration.ofHours(1));
        assertThat(calls).isEmpty();
    }

    @Test
    public void aDaemonThatAnswersOrIsSuspendedIsNotBlamed() {
        List<Liveness> watches = new ArrayList<>();
        watchDaemonOne(() -> watches.getFirst().heard(1)).ifPresent(watches::add);
        watchDaemonOne(() -> {}).ifPresent(watch -> watch.suspend(true));
        loop.advance(Duration.ofHours(1));
        assertThat(calls).doesNotContain("silent");
    }

    @Test
    public void nothingIsSaidOfAnUnknownRank() {
        Optional<RankHistory> history = watchRankZero();
        loop.advance(Duration.ofMinutes(1));
        assertThat(history.map(known -> known.describe(7)).orElse("")).isEmpty();
    }
}
