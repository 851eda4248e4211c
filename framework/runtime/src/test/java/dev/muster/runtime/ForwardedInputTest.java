package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.odls.Conditions;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Binding;
import dev.muster.runtime.placement.Moves;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** An {@link InputForwarder} and an {@link InputFeed} with two readers. */
class ForwardedInputTest {
    private static final int CHUNK = 256 << 10;
    private static final int WINDOW = 4 << 20;

    private final VirtualLoop loop = new VirtualLoop();
    private final Channel router = LoneRouter.on(loop);
    private final Keyboard keyboard = new Keyboard();
    private final InputFeed feed = new InputFeed(router, 2);
    private final InputForwarder forwarder = new InputForwarder(router, keyboard, jobThatAllRanksRead(), refusal -> {
        throw refusal;
    });
    private final TestConduit quick = new TestConduit(loop);
    private final StalledPipe stalled = new StalledPipe();

    @Test
    void nothingIsReadUntilEveryReaderHasStarted() {
        feed.add(0, quick);
        assertThat(typeWhileWanted()).isZero();
        feed.add(1, stalled);
        assertThat(typeWhileWanted()).isPositive();
    }

    @Test
    void theSlowestReaderSetsThePace() {
        startBoth();
        assertThat(typeWhileWanted()).isEqualTo(WINDOW);
        for (int taken = 0; taken < WINDOW / 4; taken += CHUNK) {
            stalled.waiting.remove().run();
        }
        assertThat(typeWhileWanted()).isEqualTo(WINDOW / 4);
        assertThat(quick.takeWritten().length()).isEqualTo(WINDOW + WINDOW / 4);
    }

    @Test
    void aReaderThatExitsNoLongerHoldsUpTheOthers() {
        startBoth();
        typeWhileWanted();
        feed.remove(1);
        assertThat(typeWhileWanted()).isGreaterThan(4 * WINDOW);
    }

    @Test
    void readingStopsWhenNoReaderIsLeft() {
        startBoth();
        typeWhileWanted();
        feed.remove(0);
        feed.remove(1);
        assertThat(typeWhileWanted()).isZero();
    }

    @Test
    void theEndFollowsTheBytesAndIsReadOnce() {
        startBoth();
        type(Bytes.utf8("last"));
        assertThat(quick.isOutputClosed()).isFalse();
        type(Bytes.EMPTY);
        assertThat(quick.takeWritten()).isEqualTo(Bytes.utf8("last"));
        assertThat(quick.isOutputClosed()).isTrue();
        assertThat(keyboard.reads).isEmpty();
    }

    @Test
    void inputThatComesWhileTheJobEndsIsDropped() {
        startBoth();
        forwarder.stop();
        type(Bytes.utf8("late"));
        assertThat(quick.takeWritten()).isEqualTo(Bytes.EMPTY);
        assertThat(keyboard.reads).isEmpty();
    }

    private void startBoth() {
        feed.add(0, quick);
        feed.add(1, stalled);
        loop.settle();
    }

    private void type(Bytes data) {
        keyboard.reads.remove().accept(data);
        loop.settle();
    }

    /** Returns how many bytes were taken, up to eight windows. */
    private int typeWhileWanted() {
        loop.settle();
        int typed = 0;
        for (; !keyboard.reads.isEmpty() && typed < 8 * WINDOW; typed += CHUNK) {
            type(Bytes.wrap(new byte[CHUNK]));
        }
        return typed;
    }

    private static JobSpec jobThatAllRanksRead() {
        return new JobSpec(
                new LaunchScope(
                        0,
                        0,
                        Ranges.NONE,
                        Ranges.of(Router.HEAD),
                        false,
                        false,
                        Bytes.EMPTY,
                        new Sharing(Bytes.EMPTY, Map.of(), Optional.empty())),
                new Namespace("job", List.of("head"), TaskMap.of(0, 0), List.of(2), 2),
                Bytes.EMPTY,
                TaskMap.of(Router.HEAD),
                Ranges.of(Router.HEAD),
                List.of(),
                new Environment(),
                new Conditions("job", 0, Map.of(), OptionalInt.empty(), false, Duration.ZERO),
                JobRequest.ALL_RANKS,
                false,
                WINDOW,
                Binding.DEFAULT,
                Map.of(),
                Moves.NONE,
                false,
                false,
                false,
                false,
                false);
    }

    private static final class Keyboard implements UserTerminal {
        final Deque<Consumer<Bytes>> reads = new ArrayDeque<>();

        @Override
        public void readInput(Consumer<Bytes> taker, Consumer<String> failed) {
            reads.add(taker);
        }

        @Override
        public void say(String message) {}

        @Override
        public void sayPastStuckOutput(String message) {}

        @Override
        public void whenWritten(Runnable callback) {}

        @Override
        public void showProgress(String line) {}
    }

    /** Takes a write only when the test runs its callback. */
    private static final class StalledPipe implements Conduit {
        final Deque<Runnable> waiting = new ArrayDeque<>();

        @Override
        public void whenWritten(Runnable callback) {
            waiting.add(callback);
        }

        @Override
        public void onReadable(@Nullable Runnable reader) {}

        @Override
        public Bytes read() {
            return Bytes.EMPTY;
        }

        @Override
        public void write(Bytes data) {}

        @Override
        public void closeOutput() {}

        @Override
        public void close() {}
    }
}
