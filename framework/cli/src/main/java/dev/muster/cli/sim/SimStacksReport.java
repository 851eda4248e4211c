package dev.muster.cli.sim;

import com.google.gson.JsonObject;
import dev.muster.sim.StackMeasurement;
import java.util.Locale;

/** Writes the figures of {@code muster sim --stacks}. */
record SimStacksReport(int nodes, int ranksPerNode, StackMeasurement result) {
    String text() {
        return String.format(
                Locale.ROOT,
                "Simulated: the stacks of %,d ranks on %,d nodes form %d groups.%n"
                        + "Taking them took %.2f s and %,d messages, and the head received %,d bytes.%n",
                nodes * ranksPerNode,
                nodes,
                result.groups(),
                result.seconds(),
                result.messages(),
                result.bytesToHead());
    }

    String json() {
        JsonObject all = new JsonObject();
        all.addProperty("simulated", true);
        all.addProperty("nodes", nodes);
        all.addProperty("ppn", ranksPerNode);
        all.addProperty("groups", result.groups());
        all.addProperty("seconds", result.seconds());
        all.addProperty("messages", result.messages());
        all.addProperty("bytesToHead", result.bytesToHead());
        return all + "\n";
    }
}
