package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every errmgr component must do, in virtual time. */
public abstract class ErrmgrContract {
    private static final Duration IN_THE_END = Duration.ofDays(1);

    protected final VirtualLoop loop = new VirtualLoop();
    protected final TestNode node = new TestNode(0, loop);
    protected final TestJob job = new TestJob();

    protected ErrmgrContract() {}

    protected abstract Errmgr component();

    /** Whether the component lets a job go on after one such failure. */
    protected boolean survives(Failure.Kind kind) {
        return false;
    }

    protected final Consumer<Failure> open() {
        return component().open(node, job);
    }

    protected final boolean isAborted() {
        return job.orders().contains("abort");
    }

    protected static Failure failure(Failure.Kind kind) {
        boolean ofRank = kind != Failure.Kind.DAEMON_LOST && kind != Failure.Kind.OTHER;
        return new Failure(kind, 1, ofRank ? Ranges.of(3) : Ranges.NONE, "node1", "went wrong", "");
    }

    @Test
    public void aJobWithoutFailureIsLeftAlone() {
        assertThat(open()).isNotNull();
        loop.advance(IN_THE_END);
        assertThat(job.orders()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    public void eachFailureIsDecidedAndOneThatItCannotSurviveEndsTheJob(Failure.Kind kind) {
        open().accept(failure(kind));
        loop.advance(IN_THE_END);
        assertThat(job.orders()).hasSize(1);
        // Muster's own failures come as OTHER, which no policy may override.
        assertThat(isAborted()).isEqualTo(kind == Failure.Kind.OTHER || !survives(kind));
        assertThat(isAborted() || component().survivesFailures()).isTrue();
    }

    @Test
    public void oneJobsFailureIsNoConcernOfAnother() {
        Errmgr errmgr = component();
        TestJob other = new TestJob();
        Consumer<Failure> first = errmgr.open(node, job);
        Consumer<Failure> second = errmgr.open(node, other);
        first.accept(failure(Failure.Kind.OTHER));
        loop.advance(IN_THE_END);
        assertThat(other.orders()).isEmpty();
        second.accept(failure(Failure.Kind.OTHER));
        loop.advance(IN_THE_END);
        assertThat(other.orders()).containsExactly("abort");
    }
}
