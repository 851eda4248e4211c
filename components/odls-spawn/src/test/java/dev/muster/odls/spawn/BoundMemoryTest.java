package dev.muster.odls.spawn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.Odls;
import dev.muster.posix.Errno;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is said where memory cannot be bound. */
class BoundMemoryTest {
    @Test
    void aNodeThatTheHostLacksIsRefusedBeforeAnyRankStarts() {
        MemoryPolicy policy = new MemoryPolicy(MemoryPolicy.Mode.STRICT, Ranges.of(0, 1000));
        assertThatThrownBy(() -> new SpawnOdls().bindingMemory(Map.of(0, policy)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("memory");
    }

    @Test
    void aFilterIsNamedWithItsRemedy() {
        assertThat(BoundMemory.explain(new Errno("syscall", Errno.EPERM)))
                .hasMessageContainingAll("seccomp", "SYS_NICE");
    }

    @Test
    void anOdlsThatKnowsNothingOfMemoryRefuses() {
        Odls other = (_, _, _, _) -> {
            throw new AssertionError("nothing is launched");
        };
        assertThatThrownBy(() -> other.bindingMemory(Map.of())).hasMessageContaining("cannot bind memory");
    }
}
