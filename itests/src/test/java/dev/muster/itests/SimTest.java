package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code muster sim}, with every component of the installation. */
class SimTest {
    private static Run.Result sim(String options) {
        return Muster.local().run(("sim " + options).split(" ", -1));
    }

    private static JsonObject json(String options) {
        return JsonParser.parseString(sim("--json " + options).success()).getAsJsonObject();
    }

    private static JsonObject onlyRow(String options) {
        var rows = json(options).getAsJsonArray("results");
        assertThat(rows).hasSize(1);
        return rows.get(0).getAsJsonObject();
    }

    @Test
    void hundredsOfFaultSeedsBreakNoRule() {
        Run.Result result = sim("--seeds 300");
        assertThat(result.out())
                .matches("seeds simulated: 300; ended well: \\d{2,}; failed with a name: \\d{2,}; violations: 0\n");
        assertThat(result.status()).isZero();
    }

    @Test
    void aSeedGivesTheSameHistoryInAnotherProcess() {
        JsonObject first = json("--seed 7");
        assertThat(json("--seed 7")).isEqualTo(first);
        assertThat(history(json("--seed 8"))).isNotEqualTo(history(first));
    }

    private static String history(JsonObject report) {
        return report.getAsJsonArray("trials")
                .get(0)
                .getAsJsonObject()
                .get("history")
                .getAsString();
    }

    @ParameterizedTest
    @CsvSource({"tree, 30", "recdub, 64", "bruck, 64", "ring, 240"})
    void theMessagesAreThoseOfTheFenceAlone(String grpcomm, int messages) {
        assertThat(onlyRow("--nodes 16 --ppn 3 --mca grpcomm " + grpcomm)
                        .get("messages")
                        .getAsInt())
                .isEqualTo(messages);
    }

    @Test
    void theLaunchWithRecoveryIsAboutAsQuickAsWithout() {
        JsonObject plain = onlyRow("--nodes 3000 --default");
        JsonObject recovering = onlyRow("--nodes 3000 --default --mca errmgr autor");
        assertThat(recovering.get("launchSeconds").getAsDouble())
                .isLessThanOrEqualTo(1.25 * plain.get("launchSeconds").getAsDouble());
    }

    @Test
    void theHeadsConnectionsAreBoundedByTheRadix() {
        assertThat(onlyRow("--nodes 200 --mca grpcomm tree --mca routed_tree_radix 4")
                        .get("headConnections")
                        .getAsInt())
                .isEqualTo(4);
        assertThat(onlyRow("--nodes 200 --default --nolocal --mca routed_tree_radix 4")
                        .get("headConnections")
                        .getAsInt())
                .isEqualTo(4);
    }

    @Test
    void theDefaultIsChosenForEachOperation() {
        assertThat(onlyRow("--nodes 200 --default --bytes 0").get("messages").getAsInt())
                .isEqualTo(2 * 199);
        assertThat(onlyRow("--nodes 200 --default --bytes 8").get("messages").getAsInt())
                .isEqualTo(200 * 8);
        assertThat(onlyRow("--nodes 200 --default --mca oob_sim_any_peer 0")
                        .get("messages")
                        .getAsInt())
                .isEqualTo(2 * 199);
    }

    @Test
    void theLaunchMessageGrowsWithNodesAndNotWithRanks() {
        long base = launchBytes("--nodes 100 --ppn 1");
        assertThat(launchBytes("--nodes 100 --ppn 200")).isBetween(base, base + 16);
        assertThat(launchBytes("--nodes 200 --ppn 1")).isBetween(base + 100, 3 * base);
    }

    private static long launchBytes(String size) {
        return onlyRow("--default --bytes 0 " + size).get("launchMessageBytes").getAsLong();
    }

    @Test
    void theTableIsLabelledAndLeavesOutWhatIsOutOfReach() {
        assertThat(sim("--nodes 2000 --bytes 0 --mca grpcomm tree,ring").success())
                .contains("simulated", "\ntree ", "ring is left out: it would take about 4 million messages");
    }

    @ParameterizedTest
    @CsvSource({
        "--nodes 0, --nodes cannot be",
        "--nodes 20000 --ppn 1000, over the simulator's limit",
        "--nodes 2000 --bytes 1000000, over the limit",
        "--seeds 2 --nodes 4, a seed decides its own job"
    })
    void badInputIsRefused(String options, String problem) {
        assertThat(sim(options).failure(125)).contains(problem);
    }
}
