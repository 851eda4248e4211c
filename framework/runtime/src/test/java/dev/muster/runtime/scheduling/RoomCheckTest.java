package dev.muster.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.limits.NodeLimit.Resource;
import dev.muster.runtime.placement.Destination;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RoomCheckTest {
    private static final NodeLimit TEN_PROCESSES = new NodeLimit(Resource.PROCESSES, "ulimit -u", 40, 1, 14, 16);
    private static final NodeLimit FIVE_IN_MEMORY = new NodeLimit(Resource.MEMORY, "memory.max", 7168, 1024, 2048, 0);

    /** Deals the ranks out over three hosts, which all have these limits. */
    private static String check(int ranks, NodeLimit... limits) {
        List<Destination> hosts = IntStream.rangeClosed(1, 3)
                .mapToObj(number -> new Destination("n" + number, null, false, ""))
                .toList();
        TaskMap map = TaskMap.of(IntStream.range(0, ranks).map(rank -> rank % 3).toArray());
        return RoomCheck.of(hosts, map, (_, _) -> List.of(limits))
                .map(Refusal::getMessage)
                .orElse("");
    }

    @Test
    void aJobThatJustFitsIsNotRefused() {
        assertThat(check(30, TEN_PROCESSES)).isEmpty();
    }

    @Test
    void onlyTheHostsThatAreTooFullAreNamedAndOnce() {
        assertThat(check(32, TEN_PROCESSES)).isEqualTo("""
                n[1-2]: there is no room for 11 ranks: there would be at least 41 processes and threads here, and the limit is 40 (ulimit -u)
                Put at most 10 ranks on such a node, or have that limit raised.""");
    }

    @Test
    void theLimitThatLeavesTheLeastRoomIsNamed() {
        assertThat(check(60, TEN_PROCESSES, FIVE_IN_MEMORY))
                .contains("at least 22 MB of memory here, and the limit is 7 MB (memory.max)");
    }

    @Test
    void whatOthersOnceTookDoesNotCountLater() {
        assertThat(check(78, TEN_PROCESSES.alone())).isEmpty();
        assertThat(check(79, TEN_PROCESSES.alone())).startsWith("n1: ");
    }

    @Test
    void aHostWhoseLimitsAreNotKnownIsNotRefused() {
        assertThat(check(100_000)).isEmpty();
    }

    @Test
    void aHugeLimitArrivesWhole() {
        NodeLimit huge = new NodeLimit(Resource.DESCRIPTORS, "ulimit -Hn", Long.MAX_VALUE, 7, 42, 0);
        assertThat(RecordCodec.decode(NodeLimit.class, RecordCodec.encode(huge)))
                .isEqualTo(huge);
        assertThat(check(3000, huge)).isEmpty();
    }
}
