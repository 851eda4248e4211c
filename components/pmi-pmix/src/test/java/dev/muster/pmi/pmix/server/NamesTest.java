package dev.muster.pmi.pmix.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.abi.Value;
import dev.muster.testkit.TestPmiHost;
import dev.muster.testkit.VirtualLoop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NamesTest {
    private static final Value FIRST = new Value(3, Bytes.utf8("first"));
    private static final Value SECOND = new Value(27, Bytes.latin1("\0\u00ff"));

    private final VirtualLoop loop = new VirtualLoop();
    private final PendingReplies replies = new PendingReplies(loop);
    private final Names names = new Names(
            loop, TestPmiHost.of(loop, TestPmiHost.job(0, 0), Path.of("unused")).getFirst(), replies);
    private final List<Integer> statuses = new ArrayList<>();

    private List<Names.Entry> lookup(boolean ownJobOnly, String... keys) {
        List<Names.Entry> found = new ArrayList<>();
        names.lookup(List.of(keys), ownJobOnly, Duration.ZERO, found::addAll);
        loop.settle();
        return found;
    }

    @Test
    void aLookupGivesWhatIsThereWithItsTypeAndPublisher() {
        names.publish(1, Map.of("a", FIRST, "b", SECOND), false, false, statuses::add);
        names.publish(0, Map.of("a", SECOND), false, false, statuses::add);
        Proc publisher = new Proc("job-5f3a", 1);
        assertThat(lookup(false, "b", "missing", "a"))
                .containsExactly(new Names.Entry("b", publisher, SECOND), new Names.Entry("a", publisher, FIRST));
        assertThat(statuses).containsExactly(Library.SUCCESS, Library.EXISTS);
    }

    @Test
    void aNameForTheJobAloneIsNotAmongTheSharedOnes() {
        names.publish(0, Map.of("a", FIRST), true, false, statuses::add);
        assertThat(lookup(false, "a")).isEmpty();
        assertThat(lookup(true, "a")).hasSize(1);
    }

    @Test
    void unpublishingNoKeyRemovesAllOfThatRank() {
        names.publish(0, Map.of("a", FIRST, "b", FIRST), false, false, _ -> {});
        names.publish(1, Map.of("c", FIRST), false, false, _ -> {});
        loop.settle();
        names.unpublish(0, List.of(), false, statuses::add);
        names.unpublish(0, List.of("a"), false, statuses::add);
        assertThat(lookup(false, "a", "b", "c")).map(Names.Entry::key).containsExactly("c");
        assertThat(statuses).containsExactly(Library.SUCCESS, Library.NOT_FOUND);
    }

    @Test
    void thoseWhoConnectToOnePortTakeTurns() {
        names.publish(0, Map.of("port:connect", FIRST), false, true, statuses::add);
        names.publish(1, Map.of("port:connect", SECOND), false, true, statuses::add);
        assertThat(lookup(false, "port:connect")).map(Names.Entry::value).containsExactly(FIRST);
        loop.advance(Duration.ofSeconds(1));
        assertThat(lookup(false, "port:connect")).map(Names.Entry::value).containsExactly(SECOND);
        assertThat(statuses).containsExactly(Library.SUCCESS, Library.SUCCESS);
    }

    @Test
    void whatIsOpenWhenTheJobEndsFailsOnce() {
        names.publish(0, Map.of("a", FIRST), false, false, statuses::add);
        loop.post(replies::close);
        names.publish(0, Map.of("b", FIRST), false, false, statuses::add);
        loop.settle();
        assertThat(statuses).containsExactly(Library.UNREACHABLE, Library.UNREACHABLE);
    }
}
