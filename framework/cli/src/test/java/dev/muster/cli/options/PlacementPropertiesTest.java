package dev.muster.cli.options;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.pmi.MpiConventions;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;

/** What holds for every policy, on random hostfiles. */
class PlacementPropertiesTest {
    private static final List<String> POLICIES = List.of(
            "--map-by slot",
            "--map-by node",
            "--map-by socket",
            "-N 2",
            "-ppn 3",
            "--map-by ppr:1:socket",
            "--map-by seq");
    private static final List<String> ORDERS = List.of("", " --rank-by slot", " --rank-by node");

    @Property(seed = "1", tries = 400, maxDiscardRatio = 20)
    void keepsToTheLimitsAndPacksWithoutLoss(@ForAll Random random) throws IOException {
        int[] slots = random.ints(random.nextInt(1, 7), 1, 6).toArray();
        int[] most =
                Arrays.stream(slots).map(count -> count + random.nextInt(4)).toArray();
        List<Integer> sizes = random.ints(random.nextInt(1, 3), 1, 12).boxed().toList();
        String policy = POLICIES.get(random.nextInt(POLICIES.size()));
        boolean oversubscribe = random.nextBoolean();
        Plan plan = plan(
                slots,
                most,
                policy
                        + ORDERS.get(random.nextInt(ORDERS.size()))
                        + (oversubscribe ? " --oversubscribe" : " --nooversubscribe")
                        + sizes.stream().map(size -> " -n " + size + " A").collect(Collectors.joining(" :")));
        Assume.that(plan != null);

        TaskMap map = requireNonNull(plan).map();
        assertThat(plan.programSizes()).isEqualTo(sizes);
        List<Integer> seen = new ArrayList<>();
        for (int node = 0; node < plan.hosts().size(); node++) {
            int host = Integer.parseInt(plan.hosts().get(node).name().substring(1));
            int[] ranks = map.ranksOn(node);
            assertThat(ranks.length).isBetween(1, oversubscribe ? most[host] : slots[host]);
            assertThat(ranks).as("ranks by local rank").isSorted();
            for (int rank : ranks) {
                assertThat(map.nodeOf(rank)).isEqualTo(node);
                seen.add(rank);
            }
        }
        int size = sizes.stream().mapToInt(Integer::intValue).sum();
        assertThat(seen)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, size).boxed().toList());
        List<Integer> round =
                unpack(requireNonNull(MpiConventions.initialValues(map).get(MpiConventions.PROCESS_MAPPING)));
        for (int rank = 0; rank < size; rank++) {
            assertThat(round.get(rank % round.size())).isEqualTo(map.nodeOf(rank));
        }
    }

    private static @Nullable Plan plan(int[] slots, int[] most, String arguments) throws IOException {
        Path file = Files.createTempFile("hosts", "");
        try {
            Files.write(
                    file,
                    IntStream.range(0, slots.length)
                            .mapToObj(host -> "n" + host + " slots=" + slots[host] + " max_slots=" + most[host])
                            .toList());
            Planner planner = PlacementTest.planner(
                    new TestNode(0, new VirtualLoop()), PlacementTest.MAPPERS, "-f " + file + " " + arguments);
            try {
                return planner.plan(_ -> Topology.uniform(2, 2, 1));
            } catch (Refusal refusal) {
                assertThat(refusal).hasMessageMatching("(?s)(too few slots|-n asks for|seq takes).*");
                return null;
            }
        } finally {
            Files.delete(file);
        }
    }

    /** Reads the text as MPICH does. */
    private static List<Integer> unpack(String vector) {
        List<Integer> nodes = new ArrayList<>();
        Matcher block = Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)").matcher(vector);
        while (block.find()) {
            for (int i = 0; i < Integer.parseInt(block.group(2)); i++) {
                nodes.addAll(
                        Collections.nCopies(Integer.parseInt(block.group(3)), Integer.parseInt(block.group(1)) + i));
            }
        }
        return nodes;
    }
}
