package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.grpcomm.tree.TreeGrpcomm;
import dev.muster.mca.Settings;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Faults that are placed by hand, so that no seed's history matters. */
class FaultsTest {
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
}
