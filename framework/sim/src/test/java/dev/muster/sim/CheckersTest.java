package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.Progress;
import dev.muster.grpcomm.tree.TreeGrpcomm;
import dev.muster.mca.Settings;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The checkers catch what is broken on purpose, and pass what is not. */
class CheckersTest {
    private static final Grpcomm RIGHT = new TreeGrpcomm();

    private interface Allgather {
        void start(Group group, Bytes own, Consumer<List<Bytes>> done);
    }

    private record Broken(Allgather algorithm) implements Collectives {
        @Override
        public void allgather(Group group, Bytes own, Consumer<List<Bytes>> done) {
            algorithm.start(group, own, done);
        }

        @Override
        public List<Progress> progress() {
            return List.of();
        }
    }

    private static Trial trial(Grpcomm grpcomm, long seed) {
        Settings settings = new Settings();
        settings.set(Grpcomm.FRAMEWORK, "test", "the test");
        return Trial.run(new ClassPathCatalog(grpcomm), settings, seed);
    }

    private static void assertCaught(Grpcomm broken, String violation) {
        Trial caught = IntStream.range(0, 20)
                .mapToObj(seed -> trial(broken, seed))
                .filter(trial -> trial.violation().contains(violation))
                .findFirst()
                .orElseThrow();
        assertThat(trial(broken, caught.seed())).isEqualTo(caught);
        assertThat(trial(RIGHT, caught.seed()).violation()).isEmpty();
    }

    private static World smallWorld() {
        Job.Fence barrier = new Job.Fence(Ranges.below(2), 0, true);
        return new World(new ClassPathCatalog(RIGHT), new Settings(), new Job(2, 1, true, false, List.of(barrier)), 1);
    }

    @Test
    void aCollectiveThatReleasesEarlyIsCaught() {
        assertCaught(
                (node, _) -> new Broken((group, own, done) -> node.loop()
                        .post(() ->
                                done.accept(Collections.nCopies(group.members().size(), own)))),
                "released early");
    }

    @Test
    void aCollectiveWithAWrongResultOnOneNodeIsCaught() {
        assertCaught(
                (node, messenger) -> {
                    Collectives right = RIGHT.open(node, messenger);
                    return new Broken((group, own, done) -> right.allgather(
                            group, own, all -> done.accept(messenger.self() == 1 ? all.reversed() : all)));
                },
                "gave a wrong result");
    }

    @Test
    void aCollectiveThatNeverEndsIsCaught() {
        assertCaught((_, _) -> new Broken((_, _, _) -> {}), "never ended");
    }

    @Test
    void aRankThatRunsTwiceOrIsLeftIsCaught() {
        World world = smallWorld();
        SimNode daemon = world.newProcess("n2", 1, new Settings());
        assertThatThrownBy(() -> world.ranks.requireNothingLeft(world.processes))
                .hasMessage("the daemon is left running on n2");
        world.ranks.started(1, 0, daemon, () -> {});
        assertThatThrownBy(() -> world.ranks.requireNothingLeft(List.of())).hasMessage("rank 1 is left running on n2");
        assertThatThrownBy(() -> world.ranks.started(1, 0, daemon, () -> {})).hasMessageContaining("rank 1 ran twice");
    }

    @Test
    void aFailureWithNoNameOrNoCauseIsCaught() {
        World world = smallWorld();
        world.end.said("something broke");
        world.end.ended(125);
        assertThatThrownBy(() -> world.end.check(world, 1)).hasMessageContaining("without naming");
        assertThatThrownBy(() -> world.end.check(world, 0)).hasMessageContaining("no fault to explain");
    }
}
