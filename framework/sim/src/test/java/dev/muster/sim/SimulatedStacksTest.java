package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Node;
import dev.muster.mca.Settings;
import dev.muster.runtime.stacks.JobStacks;
import dev.muster.sim.cluster.Timeline;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.shared.ProgramFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SimulatedStacksTest {
    @Test
    void theHeadHearsOnlyFromItsChildren() {
        Settings settings = new Settings();
        settings.set("routed_tree_radix", "4", "the test");
        StackMeasurement small = StackMeasurement.run(new ClassPathCatalog(), settings, true, 50, 16, 10);
        StackMeasurement large = StackMeasurement.run(new ClassPathCatalog(), settings, true, 500, 16, 10);
        assertThat(large.groups()).isEqualTo(10);
        assertThat(large.bytesToHead() - small.bytesToHead())
                .as("bytes for 7,200 more ranks")
                .isLessThan(7200);
    }

    @Test
    void silentRelaysOneBelowTheOtherAreNamedAndTheirChildrenAreShown() {
        ScriptedRun run = new ScriptedRun().set("routed_tree_radix", "1").set("sensor_heartbeat_timeout", "0");
        run.errmgr = "abort";
        run.hosts = 6;
        run.ranks = 6;
        List<JobStacks> taken = new ArrayList<>();
        run.at(3.5, simulation -> {
            long backNs = simulation.cluster.time.nowNs() + 9000 * Timeline.MS;
            List.of("n2", "n3", "n5").forEach(host -> simulation.cluster.cutOff(host, Set.of(), backNs));
            simulation.jobs.all.getFirst().takeStacks(taken::addAll);
        });
        assertThat(run.run().status()).isZero();
        assertThat(taken.getFirst().tree().ranks()).hasToString("0,3,5");
        assertThat(taken.getFirst().remarks())
                .singleElement()
                .asString()
                .startsWith("ranks 1-2,4 on n[2-3,5]: the daemon did not answer");
    }

    @Test
    void spawnedJobsAreShownAndARankThatWasRestartedAloneIsShownOnce() {
        ScriptedRun run = new ScriptedRun();
        run.errmgr = "restart";
        run.workers = 1;
        run.hosts = 5;
        List<JobStacks> taken = new ArrayList<>();
        run.killRankOn("n2", 1.2)
                .at(2, simulation -> simulation.jobs.all.getFirst().takeStacks(taken::addAll));
        assertThat(run.run().status()).isZero();
        assertThat(taken)
                .map(job -> job.number() + ": " + job.tree().ranks() + " " + job.remarks())
                .containsExactly("1: 0-2 []", "2: 0 []");
    }

    @Test
    void aLongRequestDoesNotHoldUpAnother() {
        ScriptedRun run = new ScriptedRun().set("stacks_base_samples", "2").set("stacks_base_interval_ms", "1500");
        List<Long> answeredMs = new ArrayList<>();
        Consumer<Simulation> ask = simulation -> simulation
                .jobs
                .all
                .getFirst()
                .takeStacks(_ -> answeredMs.add(simulation.cluster.time.nowNs() / Timeline.MS));
        run.at(1.5, ask).at(1.505, ask).run();
        assertThat(answeredMs).hasSize(2).allMatch(ms -> ms > 3000 && ms < 3200);
    }

    /** Gives each rank the stack of the next. */
    private record NextRanks(Stacks right) implements Stacks {
        @Override
        public String language() {
            return right.language();
        }

        @Override
        public boolean applies(RankProgram process) {
            return true;
        }

        @Override
        public Runnable read(Node node, RankProgram process, Listener listener) {
            return right.read(
                    node,
                    node.facility(ProgramFinder.class)
                            .programOf(process.pid() + 1)
                            .orElseThrow(),
                    listener);
        }
    }

    @Test
    void theCheckerSeesAWrongStack() {
        ScriptedRun run = new ScriptedRun();
        run.at(1.5, simulation -> simulation.jobs.all.getFirst().takeStacks(_ -> {}));
        run.catalog.replacing(Stacks.class, NextRanks::new);
        assertThatThrownBy(run::run).hasMessageContaining("the stacks show rank");
    }
}
