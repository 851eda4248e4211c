package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.Binding;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Moves;
import dev.muster.runtime.placement.Plan;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SeatsTest {
    private static final Binding TO_CORES =
            new Binding(Level.NODE, 0, 0, Optional.empty(), Optional.of(Level.CORE), false);

    private final VirtualLoop loop = new VirtualLoop();
    private final Seats seats = new Seats(loop, _ -> Topology.uniform(1, 4, 1));

    private Seats.Seat seated(int ranks) {
        Seats.Seat seat = seats.newSeat();
        seat.take(new Plan(
                List.of(new Destination("n", null, false, "")),
                TaskMap.of(new int[ranks]),
                List.of(ranks),
                4,
                TO_CORES,
                Map.of(),
                Moves.NONE));
        return seat;
    }

    @Test
    void aJobIsBoundToTheCoresThatOthersLeave() {
        Seats.Seat first = seated(1);
        Seats.Seat second = seated(2);
        assertThat(first.others().cpusOn("n")).isEqualTo(Ranges.of(1, 2));
        first.leave();
        seated(2);
        assertThat(second.others().cpusOn("n")).isEqualTo(Ranges.of(0, 3));
        assertThat(seats.all().slotsOn("n")).isEqualTo(4);
    }

    @Test
    void nobodyOvertakesAJobThatWaits() {
        Seats.Seat running = seated(3);
        Seats.Seat cancelled = seats.newSeat();
        List<String> admitted = new ArrayList<>();
        cancelled.await(() -> false);
        seats.newSeat().await(() -> seats.all().slotsOn("n") == 0 && admitted.add("large"));
        seats.newSeat().await(() -> admitted.add("small"));
        cancelled.leave();
        loop.settle();
        assertThat(admitted).isEmpty();
        running.leave();
        loop.settle();
        assertThat(admitted).containsExactly("large", "small");
    }
}
