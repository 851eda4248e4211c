package dev.muster.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RouterTest {
    @Test
    void messagesWaitInOrderForAReceiverWhoseComponentIsOpenedLater() {
        VirtualLoop loop = new VirtualLoop();
        Router router = new Router(new TestNode(Router.HEAD, loop));
        List<String> heard = new ArrayList<>();
        router.send(Router.HEAD, "grpcomm.ring.step", Lane.CONTROL, Bytes.utf8("first"));
        router.send(Router.HEAD, "grpcomm.ring.step", Lane.CONTROL, Bytes.utf8("second"));
        loop.settle();

        router.send(Router.HEAD, "grpcomm.ring.step", Lane.CONTROL, Bytes.utf8("third"));
        router.whenUnheard(tag ->
                router.listen(tag, (_, message) -> heard.add(message.rest().toString())));
        loop.settle();

        assertThat(heard).containsExactly("first", "second", "third");
    }
}
