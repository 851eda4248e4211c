package dev.muster.pmi.pmix.upcalls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class TimedFenceTest {
    private record Arrival(Bytes contribution, Consumer<Modex> reply) {}

    private final VirtualLoop loop = new VirtualLoop();
    private final Map<String, Arrival> waiting = new HashMap<>();
    private final List<String> answers = new ArrayList<>();
    private int fences;

    /** A fence of two nodes. */
    private void exchange(String series, Bytes contribution, Consumer<Modex> reply) {
        Arrival first = waiting.remove(series);
        if (first == null) {
            waiting.put(series, new Arrival(contribution, reply));
        } else {
            fences++;
            Modex all = new Modex(Library.SUCCESS, first.contribution.concat(contribution));
            first.reply.accept(all);
            reply.accept(all);
        }
    }

    private void enter(String node, int seconds) {
        new TimedFence(this::exchange, "g", result -> answers.add(node + " " + result.status() + " " + result.data()))
                .enter(Bytes.utf8(node), loop, Duration.ofSeconds(seconds));
    }

    @Test
    void withoutALimitItIsOneFence() {
        enter("a", 0);
        loop.advance(Duration.ofHours(1));
        enter("b", 0);
        assertThat(answers).containsExactly("a 0 ab", "b 0 ab");
        assertThat(fences).isEqualTo(1);
    }

    @Test
    void nodesThatComeInTimeAreAnsweredOnce() {
        enter("a", 2);
        loop.advance(Duration.ofSeconds(1));
        enter("b", 0);
        loop.advance(Duration.ofHours(1));
        assertThat(answers).containsExactly("a 0 ab", "b 0 ab");
    }

    @Test
    void aNodeThatComesAfterAnotherGaveUpFailsToo() {
        enter("a", 2);
        loop.advance(Duration.ofSeconds(3));
        assertThat(answers).containsExactly("a -24 ");
        enter("b", 0);
        assertThat(answers).containsExactly("a -24 ", "b -24 ");
    }
}
