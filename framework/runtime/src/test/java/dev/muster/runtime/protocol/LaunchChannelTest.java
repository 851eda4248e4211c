package dev.muster.runtime.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.ErrorExplainer;
import dev.muster.runtime.JobLoop;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LaunchChannelTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final Node node = new TestNode(Router.HEAD, loop).withFacility((ErrorExplainer)
            problem -> problem instanceof Refusal refusal ? refusal.getMessage() : "internal error: " + problem);
    private final List<String> failures = new ArrayList<>();
    private final JobLoop jobLoop = new JobLoop(node, failures::add);

    @Test
    void whatAJobsTasksAndReceiversThrowFailsTheJobAndNotTheLoop() {
        LaunchChannel channel = new LaunchChannel(new Router(node), 0, Ranges.of(Router.HEAD), jobLoop);
        channel.listen("cut", (_, message) -> message.number());

        channel.send(Router.HEAD, "cut", Lane.CONTROL, Bytes.EMPTY);
        jobLoop.after(Duration.ofSeconds(1), () -> {
            throw new Refusal("too late", "Hurry.");
        });
        loop.advance(Duration.ofSeconds(2));

        assertThat(failures).hasSize(2).endsWith("too late\nHurry.");
        assertThat(failures.getFirst()).startsWith("internal error: java.lang.IndexOutOfBoundsException");
    }

    @Test
    void soDoesAnErrorThatLeavesTheProcessSound() {

        for (Error error : List.of(new AssertionError(), new StackOverflowError())) {
            jobLoop.execute(() -> {
                throw error;
            });
            assertThat(failures.removeLast()).contains(error.toString());
        }
    }
}
