package dev.muster.runtime.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NodeRange;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LostHostsTest {
    private final Set<String> down = new HashSet<>(Set.of("b"));

    private LostHosts among(String range, String... hosts) {
        return new LostHosts(
                NodeRange.parse(range),
                Stream.of(hosts)
                        .map(name -> new Destination(name, null, false, ""))
                        .toList(),
                host -> down.contains(host.name()));
    }

    @Test
    void aSpareComesBeforeASilentHost() {
        assertThat(among("1:2", "a", "b", "c").toAvoid(Set.of("b"), Set.of())).containsExactly("b");
    }

    @Test
    void aSilentHostIsTriedIfTheJobHasRoomForIt() {
        assertThat(among("1:3", "a", "b", "c").toAvoid(Set.of("b"), Set.of())).isEmpty();
    }

    @Test
    void aHostThatHasJustFailedIsNotTriedAgain() {
        assertThat(among("1:3", "a", "b", "c").toAvoid(Set.of("b"), Set.of("b")))
                .containsExactly("b");
    }

    @Test
    void afterTheWaitOnlyTheHostsThatHaveComeBackAreTaken() {
        down.add("c");
        LostHosts lost = among("1:3", "a", "b", "c");
        down.remove("c");
        lost.stopWaiting();
        assertThat(lost.toAvoid(Set.of("b"), Set.of())).containsExactly("b");
        assertThat(lost.anyIsDown()).isTrue();
        down.clear();
        assertThat(lost.anyIsDown()).isFalse();
    }
}
