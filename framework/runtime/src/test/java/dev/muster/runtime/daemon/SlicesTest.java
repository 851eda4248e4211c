package dev.muster.runtime.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlicesTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final List<Integer> worked = new ArrayList<>();
    private boolean givenUp;
    private int callbacks;

    private void begin(int count) {
        Slices.forEach(loop, IntStream.range(0, count).iterator(), () -> givenUp, worked::add, () -> callbacks++);
    }

    @Test
    void anOrdinaryJobTakesNoFurtherTurn() {
        begin(Slices.PER_TURN);
        assertThat(callbacks).isOne();
    }

    @Test
    void aHugeJobIsDoneWholeAndInOrder() {
        begin(1000);
        loop.settle();
        assertThat(worked).isEqualTo(IntStream.range(0, 1000).boxed().toList());
        assertThat(callbacks).isOne();
    }

    @Test
    void anotherTaskCanEndTheWork() {
        loop.post(() -> givenUp = true);
        begin(1000);
        loop.settle();
        assertThat(worked).hasSize(Slices.PER_TURN);
        assertThat(callbacks).isZero();
    }
}
