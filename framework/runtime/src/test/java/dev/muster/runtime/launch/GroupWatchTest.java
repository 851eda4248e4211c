package dev.muster.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupWatchTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final List<String> said = new ArrayList<>();
    private final GroupWatch watch = new GroupWatch(loop, Duration.ofSeconds(30), rank -> rank == 2, said::add);

    @Test
    void anAwaitedMemberThatHasExitedIsNamedOnce() {
        assertThat(watch.isDeserted(Ranges.of(0, 1))).isFalse();
        assertThat(watch.isDeserted(Ranges.of(1, 2))).isTrue();
        assertThat(watch.isDeserted(Ranges.of(2))).isTrue();
        assertThat(said).singleElement().asString().startsWith("rank 2 exited without joining a group");
    }
}
