package dev.muster.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.LoneRouter;
import dev.muster.runtime.protocol.JobServiceMessages.Reply;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PublishedNamesTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final TypedMessenger channel = LoneRouter.on(loop);
    private final PublishedNames names = new PublishedNames(loop);
    private final List<String> answers = new ArrayList<>();

    @BeforeEach
    void listen() {
        channel.listen(
                Reply.class,
                (_, reply) -> answers.add(reply.id() + (reply.success() ? " " + reply.body() : " nothing")));
    }

    private void lookUp(int id, String job, int seconds) {
        names.lookup(job, "port", Duration.ofSeconds(seconds), new Requester(channel, Router.HEAD, id));
    }

    @Test
    void aValueThatIsReadOnceGoesToTheFirstWhoWaits() {
        lookUp(1, "a", 10);
        lookUp(2, "a", 10);
        names.publish("b", "port", Bytes.utf8("here"), true);
        loop.advance(Duration.ofMinutes(1));
        assertThat(answers).containsExactly("1 here", "2 nothing");
    }

    @Test
    void aKeyBelongsToItsJobAndEndsWithIt() {
        assertThat(names.publish("a", "port", Bytes.utf8("first"), false)).isTrue();
        assertThat(names.publish("b", "port", Bytes.utf8("second"), false)).isFalse();
        assertThat(names.unpublish("b", "port")).isFalse();
        lookUp(1, "b", 0);
        names.forget("a");
        lookUp(2, "b", 0);
        lookUp(3, "c", 10);
        names.forget("c");
        loop.advance(Duration.ofMinutes(1));
        assertThat(answers).containsExactly("1 first", "2 nothing");
    }
}
