package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.mca.Settings;
import dev.muster.runtime.counters.JobCounters;
import dev.muster.runtime.counters.NodeCounters;
import dev.muster.runtime.counters.RankCounters;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Traffic;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one refresh of {@code muster top} brings, and what it costs the head. */
class CounterPollTest {
    private static final long SECOND = 1000 * Timeline.MS;

    private final List<JobCounters> answers = new ArrayList<>();

    private void ask(Simulation simulation, Runnable answered) {
        simulation
                .cluster
                .processes
                .getFirst()
                .post(() -> simulation.jobs.all.getFirst().counters(answer -> {
                    answers.add(answer);
                    answered.run();
                }));
    }

    @Test
    void tenThousandRanksCostAFewMessagesForEachNodeAndAFewBytesForEachRank() {
        int hosts = 100;
        int ranks = 10_000;
        JobScript job = new JobScript(
                ranks,
                false,
                "abort",
                List.of(new JobScript.Step(Ranges.NONE, 0, true)),
                0,
                JobScript.Input.NONE,
                false,
                0,
                0);
        Simulation simulation = new Simulation(
                new ClassPathCatalog(),
                new Settings(),
                new Scenario(hosts, ranks / hosts, false, false, false, List.of(job)),
                0);
        simulation.jobs.pace = (node, rank) -> node.afterNs(10 * SECOND, rank);
        Traffic refresh = new Traffic();
        simulation.cluster.time.at(8 * SECOND, () -> {
            simulation.cluster.traffic = refresh;
            ask(simulation, () -> simulation.cluster.traffic = new Traffic());
            ask(simulation, () -> {});
        });
        simulation.run(SeedRun.LIMIT_NS);

        assertThat(answers).hasSize(2);
        assertThat(answers.getFirst().nodes().stream().flatMap(node -> node.ranks().stream()))
                .allMatch(rank -> rank.state().equals("running"))
                .map(RankCounters::rank)
                .isEqualTo(IntStream.range(0, ranks).boxed().toList());
        assertThat(refresh.busiestMessages()).as("for both who asked").isLessThan(3L * hosts);
        assertThat(refresh.busiestBytes()).isLessThan(40L * ranks);
        assertThat(RecordCodec.encode(answers.getFirst()).length()).isLessThan(40 * ranks);
    }

    @Test
    void aNodeThatIsCutOffIsNamedWithItsRanksAndHidesNoOther() {
        ScriptedRun run = new ScriptedRun().set("routed", "tree").set("routed_tree_radix", "1");
        run.at(2.5, simulation -> {
                    simulation.cluster.cutOff("n1", Set.of(), 5 * SECOND);
                    ask(simulation, () -> {});
                })
                .run();

        List<NodeCounters> nodes = answers.getFirst().nodes();
        assertThat(nodes).map(NodeCounters::unanswered).containsExactly(Ranges.of(0), Ranges.NONE, Ranges.NONE);
        assertThat(nodes).map(node -> node.ranks().size()).containsExactly(0, 1, 1);
    }
}
