package dev.muster.sim;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.grpcomm.tree.TreeGrpcomm;
import dev.muster.mca.Settings;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Faults that are placed by hand, so that no seed's history matters. */
class FaultsTest {
    private static final long SECOND = 1_000_000_000;

    private static World world(Job job) {
        Settings settings = new Settings();
        settings.set("grpcomm", "tree", "the test");
        return new World(new ClassPathCatalog(new TreeGrpcomm()), settings, job, 1);
    }

    @Test
    void aCrashStrikesASpareWhenTheJobRunsOnTheHeadAlone() {
        World world = world(new Job(1, 2, true, false, List.of(), 1, true));
        new Faults(world, List.of(new Faults.Fault(0, Faults.Kind.CRASH)))
                .strike(world.newProcess("n1", 0, new Settings()), world.newProcess("n2", 1, new Settings()));
        world.time.run(0);
        assertThat(world.isDown("n2")).isTrue();
        assertThat(world.isDown("n1")).isFalse();
    }

    @Test
    void aRankWhoseFenceFailsExitsBadlyAndTheJobRestarts() {
        World world = world(new Job(3, 1, true, false, List.of(new Job.Fence(Ranges.below(3), 0, true)), 0, true));
        // Before its first barrier, n2 gets the news that the head sends when an exited rank's daemon is lost.
        boolean[] held = {false};
        world.pace = (node, rank) -> {
            if (node.host.equals("n2") && !held[0]) {
                held[0] = true;
                node.afterNs(SECOND, () -> {
                    requireNonNull(node.session).lost(Ranges.of(2), "n3: the daemon was lost");
                    rank.run();
                });
            } else {
                node.post(rank);
            }
        };
        world.startHead();
        world.time.run(100 * SECOND);
        assertThat(world.end.check(world, 1)).isZero();
        assertThat(world.end.lastMessage()).contains("rank 1", "exited with status 1", "restarting the job");
    }
}
