package dev.muster.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.BindTo;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.Moves;
import dev.muster.runtime.placement.Plan;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SlotAllocatorTest {
    private static final Binding TO_CORES = Binding.to(BindTo.parse("core"));

    private final VirtualLoop loop = new VirtualLoop();
    private final SlotAllocator slots = new SlotAllocator(loop, _ -> Topology.uniform(1, 4, 1));

    private SlotAllocator.Allocation placed(int ranks) {
        SlotAllocator.Allocation allocation = slots.newAllocation();
        allocation.take(new Plan(
                List.of(new Destination("n", null, false, "")),
                TaskMap.of(new int[ranks]),
                List.of(ranks),
                4,
                TO_CORES,
                Map.of(),
                Moves.NONE));
        return allocation;
    }

    @Test
    void aJobIsBoundToTheCoresThatOthersLeave() {
        SlotAllocator.Allocation first = placed(1);
        SlotAllocator.Allocation second = placed(2);
        assertThat(first.others().cpusOn("n")).isEqualTo(Ranges.of(1, 2));
        first.release();
        placed(2);
        assertThat(second.others().cpusOn("n")).isEqualTo(Ranges.of(0, 3));
        assertThat(slots.all().slotsOn("n")).isEqualTo(4);
    }

    @Test
    void aRankThatIsGivenUpFreesItsSlot() {
        SlotAllocator.Allocation job = placed(3);
        assertThat(slots.all().slotsOn("n")).isEqualTo(3);
        job.vacate(Ranges.of(1));
        assertThat(slots.all().slotsOn("n")).isEqualTo(2);
    }

    @Test
    void aJobThatSharesSlotsLeavesTheOthersInTheCount() {
        placed(3);
        slots.newAllocation().disregardOthers();
        SlotAllocator.Allocation next = slots.newAllocation();
        next.passOutlastingJobs();
        assertThat(next.others().slotsOn("n")).isEqualTo(3);
    }

    @Test
    void aJobThatOutlastedAWaitCountsUntilAnotherFindsNoRoom() {
        placed(3);
        slots.newAllocation().giveUpWaiting();
        placed(1);
        SlotAllocator.Allocation next = slots.newAllocation();
        assertThat(next.others().slotsOn("n")).isEqualTo(4);
        next.passOutlastingJobs();
        assertThat(next.others().slotsOn("n")).isEqualTo(1);
    }

    @Test
    void nobodyOvertakesAJobThatWaits() {
        SlotAllocator.Allocation running = placed(3);
        SlotAllocator.Allocation cancelled = slots.newAllocation();
        List<String> admitted = new ArrayList<>();
        cancelled.await(() -> false);
        slots.newAllocation().await(() -> slots.all().slotsOn("n") == 0 && admitted.add("large"));
        slots.newAllocation().await(() -> admitted.add("small"));
        cancelled.release();
        loop.settle();
        assertThat(admitted).isEmpty();
        running.release();
        loop.settle();
        assertThat(admitted).containsExactly("large", "small");
    }
}
