package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContainmentTest {
    @Test
    void whatAJobsTasksAndReceiversThrowFailsTheJobAndNotTheLoop() {
        VirtualLoop loop = new VirtualLoop();
        List<String> failures = new ArrayList<>();
        Containment containment = new Containment(loop, reason -> failures.add(reason.getMessage()));
        Channel channel =
                new Channel(new Router(new TestNode(Router.HEAD, loop)), 0, Ranges.of(Router.HEAD), containment);
        channel.listen("cut", (_, message) -> message.number());

        channel.send(Router.HEAD, "cut", Lane.CONTROL, Bytes.EMPTY);
        containment.after(Duration.ofSeconds(1), () -> {
            throw new Refusal("too late", "Hurry.");
        });
        loop.advance(Duration.ofSeconds(2));

        assertThat(failures).hasSize(2).endsWith("too late\nHurry.");
        assertThat(failures.getFirst()).startsWith("internal error: java.lang.IndexOutOfBoundsException");
    }

    @Test
    void soDoesAnErrorThatLeavesTheProcessSound() {
        List<Refusal> failures = new ArrayList<>();
        Containment containment = new Containment(new VirtualLoop(), failures::add);
        for (Error error : List.of(new AssertionError(), new StackOverflowError())) {
            containment.execute(() -> {
                throw error;
            });
            assertThat(failures.removeLast()).hasMessageContaining(error.toString());
        }
    }
}
