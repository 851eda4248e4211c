package dev.muster.runtime.stall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Loop;
import dev.muster.runtime.stall.StallMessages.Activity;
import dev.muster.runtime.stall.StallMessages.ReportActivity;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class StallTimerTest implements StallTimer.Job {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Duration TIME_TO_DESCRIBE = Duration.ofSeconds(5);

    private final VirtualLoop loop = new VirtualLoop();
    private final List<Long> askedAt = new ArrayList<>();
    private final List<Long> stalledAt = new ArrayList<>();
    private long stoppedNs;
    private final StallTimer timer = new StallTimer(new StoppableLoop(), TIMEOUT, this);
    private long aliveOnDaemonNs;
    private boolean complete = true;
    private boolean heldUp;

    /** Its clock jumps by the time for which the process was stopped. */
    private final class StoppableLoop implements Loop {
        @Override
        public void post(Runnable task) {
            loop.post(task);
        }

        @Override
        public Timer after(Duration delay, Runnable task) {
            return loop.after(delay, task);
        }

        @Override
        public long nowNs() {
            return loop.nowNs() + stoppedNs;
        }
    }

    @Override
    public boolean isHeldUp() {
        return heldUp;
    }

    @Override
    public void ask(ReportActivity question, Consumer<Activity> answer) {
        askedAt.add(second());
        answer.accept(new Activity(Duration.ofNanos(loop.nowNs() - aliveOnDaemonNs), complete));
    }

    @Override
    public void describe(Consumer<String> asker) {
        loop.after(TIME_TO_DESCRIBE, () -> asker.accept("stacks"));
    }

    @Override
    public void stalled(String description) {
        assertThat(description).isEqualTo("stacks");
        stalledAt.add(second());
    }

    private long second() {
        return Duration.ofNanos(loop.nowNs()).toSeconds();
    }

    private void until(long second) {
        loop.advance(Duration.ofSeconds(second).minusNanos(loop.nowNs()));
    }

    @Test
    void noDaemonIsAskedWhileTheHeadSeesLife() {
        for (int second = 59; second < 600; second += 59) {
            until(second);
            timer.sawLife();
        }
        until(700);
        assertThat(askedAt).containsExactly(650L, 655L);
        assertThat(stalledAt).containsExactly(655L);
    }

    @Test
    void theTimeoutCountsFromTheLastSignThatADaemonKnows() {
        until(40);
        aliveOnDaemonNs = loop.nowNs();
        until(110);
        assertThat(askedAt).containsExactly(60L, 100L, 105L);
        assertThat(stalledAt).containsExactly(105L);
    }

    @Test
    void aJobThatShowsLifeWhileItIsDescribedGoesOn() {
        until(62);
        aliveOnDaemonNs = loop.nowNs();
        until(130);
        assertThat(stalledAt).containsExactly(127L);
    }

    @Test
    void aJobThatEndsWhileItIsDescribedHasNotStalled() {
        until(62);
        timer.close();
        until(1000);
        assertThat(askedAt).containsExactly(60L);
        assertThat(stalledAt).isEmpty();
    }

    @Test
    void aJobThatIsHeldUpWhileItIsDescribedIsLeftAlone() {
        until(62);
        heldUp = true;
        until(1000);
        assertThat(askedAt).containsExactly(60L);
        assertThat(stalledAt).isEmpty();
    }

    @Test
    void aDaemonThatNeverFinishesItsLookOnlyDelaysTheStall() {
        complete = false;
        until(100);
        assertThat(stalledAt).containsExactly(85L);
        assertThat(askedAt).hasSizeLessThan(25);
    }

    @Test
    void aHeadThatWasStoppedPastTheDeadlineCountsAnew() {
        stoppedNs = Duration.ofHours(1).toNanos();
        until(130);
        assertThat(stalledAt).containsExactly(125L);
    }
}
