package dev.muster.cli.sim;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.cli.text.Table;
import dev.muster.core.Refusal;
import dev.muster.server.node.Configuration;
import dev.muster.sim.Figures;
import dev.muster.sim.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The simulator's figures for one size of job, with a row for each grpcomm. */
final class SimTable {
    private static final long MOST_MESSAGES_UNASKED = 2_000_000;
    private static final long MOST_MESSAGES = 20_000_000;

    private final Measurement measurement;
    private final int nodes;
    private final int ranksPerNode;
    private final int bytes;
    private final List<Figures> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    SimTable(Configuration configuration, int nodes, int ranksPerNode, int bytes, boolean headRunsRanks) {
        this.measurement = new Measurement(configuration.catalog(), configuration.settings(), headRunsRanks);
        this.nodes = nodes;
        this.ranksPerNode = ranksPerNode;
        this.bytes = bytes;
    }

    void fill(boolean onlyDefault) {
        List<String> names = measurement.components();
        if (names.isEmpty() || (onlyDefault && names.size() > 1)) {
            names = List.of(Measurement.DEFAULT);
        }
        long limit = names.size() == 1 ? MOST_MESSAGES : MOST_MESSAGES_UNASKED;
        for (String name : names) {
            long millions = Math.round(measurement.estimateMessages(name, nodes, bytes) / 1e6);
            String problem = millions * 1_000_000 > limit
                    ? "it would take about " + millions + " million messages, over the limit of " + limit / 1_000_000
                            + " million"
                    : addRow(name);
            if (!problem.isEmpty() && names.size() == 1) {
                throw new Refusal("grpcomm " + name + " is out of the simulator's reach: " + problem, "Lower --nodes.");
            } else if (!problem.isEmpty()) {
                notes.add(name + " is left out: " + problem + ".");
            }
        }
    }

    /** Returns why it could not, or nothing. */
    private String addRow(String name) {
        try {
            rows.add(measurement.run(name, nodes, ranksPerNode, bytes));
            return "";
        } catch (OutOfMemoryError e) {
            return "all nodes together need more than " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB";
        }
    }

    String text() {
        Table table =
                new Table("GRPCOMM", "LAUNCH S", "FENCE MS", "MESSAGES", "BYTES", "BUSIEST NODE: MESSAGES", "BYTES");
        for (Figures row : rows) {
            table.add(
                    row.grpcomm(),
                    String.format(Locale.ROOT, "%.3f", row.launchSeconds()),
                    String.format(Locale.ROOT, "%.3f", row.fenceSeconds() * 1000),
                    Long.toString(row.messages()),
                    Long.toString(row.bytes()),
                    Long.toString(row.busiestNodeMessages()),
                    Long.toString(row.busiestNodeBytes()));
        }
        return "These figures are simulated, not measured: --nodes " + nodes + " --ppn " + ranksPerNode + " --bytes "
                + bytes
                + ". Counts are of the " + (bytes == 0 ? "barrier" : "fence") + " alone.\n" + table
                + notes.stream().map(note -> note + "\n").collect(Collectors.joining());
    }

    String json() {
        JsonArray results = new JsonArray();
        for (Figures row : rows) {
            JsonObject result = new JsonObject();
            result.addProperty("grpcomm", row.grpcomm());
            result.addProperty("launchSeconds", row.launchSeconds());
            result.addProperty("fenceSeconds", row.fenceSeconds());
            result.addProperty("messages", row.messages());
            result.addProperty("bytes", row.bytes());
            result.addProperty("connections", row.connections());
            result.addProperty("busiestNodeMessages", row.busiestNodeMessages());
            result.addProperty("busiestNodeBytes", row.busiestNodeBytes());
            result.addProperty("headConnections", row.headConnections());
            result.addProperty("launchMessageBytes", row.launchMessageBytes());
            results.add(result);
        }
        JsonArray leftOut = new JsonArray();
        notes.forEach(leftOut::add);
        JsonObject all = new JsonObject();
        all.addProperty("simulated", true);
        all.addProperty("nodes", nodes);
        all.addProperty("ppn", ranksPerNode);
        all.addProperty("bytesPerRank", bytes);
        all.add("results", results);
        all.add("notes", leftOut);
        return all + "\n";
    }
}
