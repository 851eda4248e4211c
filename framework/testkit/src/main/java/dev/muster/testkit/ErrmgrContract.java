package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every errmgr component must do, in virtual time. */
public abstract class ErrmgrContract {
    private static final Duration IN_THE_END = Duration.ofDays(1);

    protected final VirtualLoop loop = new VirtualLoop();
    protected final TestNode node = new TestNode(0, loop);
    private boolean aborted;

    protected ErrmgrContract() {}

    protected abstract Errmgr component();

    /** Whether the component lets a job go on after one such failure. */
    protected boolean survives(Failure.Kind kind) {
        return false;
    }

    protected final Consumer<Failure> open() {
        return component().open(node, () -> aborted = true);
    }

    protected final boolean isAborted() {
        return aborted;
    }

    protected static Failure failure(Failure.Kind kind) {
        boolean ofRank = kind != Failure.Kind.DAEMON_LOST && kind != Failure.Kind.OTHER;
        return new Failure(kind, 1, ofRank ? Ranges.of(3) : Ranges.NONE, "node1", "went wrong", "");
    }

    @Test
    public void aJobWithoutFailureIsLeftAlone() {
        assertThat(open()).isNotNull();
        loop.advance(IN_THE_END);
        assertThat(aborted).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    public void aFailureThatItCannotSurviveEndsTheJob(Failure.Kind kind) {
        open().accept(failure(kind));
        loop.advance(IN_THE_END);
        // The user's own wish to end the job comes as OTHER, which no policy may override.
        assertThat(aborted).isEqualTo(kind == Failure.Kind.OTHER || !survives(kind));
    }

    @Test
    public void oneJobsFailureIsNoConcernOfAnother() {
        Errmgr errmgr = component();
        List<String> ended = new ArrayList<>();
        Consumer<Failure> first = errmgr.open(node, () -> ended.add("first"));
        Consumer<Failure> second = errmgr.open(node, () -> ended.add("second"));
        first.accept(failure(Failure.Kind.OTHER));
        loop.advance(IN_THE_END);
        assertThat(ended).containsOnly("first");
        second.accept(failure(Failure.Kind.OTHER));
        loop.advance(IN_THE_END);
        assertThat(ended).contains("second");
    }
}
