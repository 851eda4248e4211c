package dev.muster.cli.sim;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.cli.text.Printer;
import dev.muster.server.node.Configuration;
import dev.muster.sim.SeedRun;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Runs the simulator's fault seeds and reports them.
 *
 * @param options those that a replay must be given again
 */
record SimSeeds(Configuration configuration, String options) {
    private static final int MAX_VIOLATIONS = 10;

    /** Returns the exit status, which is 1 if a checker found fault. */
    int run(int first, int count, boolean json) {
        List<SeedRun> shown = new ArrayList<>();
        int well = 0;
        int failed = 0;
        int violations = 0;
        for (long seed = first; seed < (long) first + count && violations < MAX_VIOLATIONS; seed++) {
            SeedRun trial = SeedRun.run(configuration.catalog(), configuration.settings(), seed);
            well += trial.status() == 0 ? 1 : 0;
            failed += trial.status() > 0 ? 1 : 0;
            violations += trial.violation().isEmpty() ? 0 : 1;
            if (count == 1 || !trial.violation().isEmpty()) {
                shown.add(trial);
            }
        }
        int total = well + failed + violations;
        String text;
        if (json) {
            JsonObject all = new JsonObject();
            all.addProperty("simulated", true);
            all.addProperty("seeds", total);
            all.addProperty("endedWell", well);
            all.addProperty("failedWithName", failed);
            all.addProperty("violations", violations);
            JsonArray trials = new JsonArray();
            shown.forEach(trial -> trials.add(json(trial)));
            all.add("trials", trials);
            text = all + "\n";
        } else {
            text = shown.stream().map(this::text).collect(Collectors.joining())
                    + "seeds simulated: " + total + "; ended well: " + well + "; failed with a name: " + failed
                    + "; violations: " + violations + "\n";
        }
        int status = Printer.print(text);
        return violations > 0 ? 1 : status;
    }

    private String text(SeedRun trial) {
        List<String> lines = new ArrayList<>(trial.story());
        lines.add("history " + trial.history());
        if (trial.violation().isEmpty()) {
            lines.add(("status " + trial.status() + "\n" + trial.message()).strip());
        } else {
            lines.add("violation: " + trial.violation());
            lines.add("replay: " + replay(trial));
        }
        return "seed " + trial.seed() + "\n" + String.join("\n", lines).indent(2);
    }

    private JsonObject json(SeedRun trial) {
        JsonObject json = new JsonObject();
        json.addProperty("seed", trial.seed());
        json.addProperty("story", String.join("\n", trial.story()));
        json.addProperty("history", trial.history());
        json.addProperty("status", trial.status());
        json.addProperty("message", trial.message());
        json.addProperty("violation", trial.violation());
        json.addProperty("replay", replay(trial));
        return json;
    }

    private String replay(SeedRun trial) {
        return "muster sim --seed " + trial.seed() + options;
    }
}
