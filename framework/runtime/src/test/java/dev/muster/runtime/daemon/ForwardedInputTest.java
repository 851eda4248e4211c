package dev.muster.runtime.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Ranges;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.LoneRouter;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.launch.InputBudget;
import dev.muster.runtime.launch.InputForwarder;
import dev.muster.runtime.launch.JobInput;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** An {@link InputForwarder} and an {@link InputFeed} with two readers. */
class ForwardedInputTest {
    private static final int CHUNK = 256 << 10;
    private static final int WINDOW = 4 << 20;

    private final VirtualLoop loop = new VirtualLoop();
    private final TypedMessenger router = LoneRouter.on(loop);
    private final Keyboard keyboard = new Keyboard();
    private final InputFeed feed = new InputFeed(router, 2);
    private final InputForwarder forwarder = new InputForwarder(
            loop, router, new JobInput(keyboard, false, 0, new InputBudget()), Ranges.of(Router.HEAD), refusal -> {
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

    private static final class Keyboard implements UserInput {
        final Deque<Consumer<Bytes>> reads = new ArrayDeque<>();

        @Override
        public void read(Consumer<Bytes> taker, Consumer<String> failed) {
            reads.add(taker);
        }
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
