package org.example.aprun;

import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import dev.muster.dialect.Watches;
import java.util.List;
import java.util.Map;

/** A few options of Cray's aprun, to show each kind of rule. A dialect for real use has a rule for every option. */
@Provides(framework = Dialect.FRAMEWORK, name = "aprun", priority = 5)
@Watches(prefixes = "APRUN_")
public final class AprunDialect implements Dialect {
    public AprunDialect() {}

    @Override
    public String launcher() {
        return "Cray's aprun";
    }

    @Override
    public Map<String, List<String>> commands() {
        return Map.of("aprun", List.of());
    }

    @Override
    public List<Rule> rules() {
        return List.of(
                Rule.option("-n", "--pes").takes("N").means("-n {N}"),
                Rule.option("-N", "--pes-per-node").takes("N").means("--ppn {N}"),
                Rule.option("-L", "--node-list").takes("HOSTS").means("--host {HOSTS}"),
                Rule.option("-e", "--environment-override").takes("NAME=VALUE").means("-x {NAME=VALUE}"),
                Rule.option("-cc", "--cpu-binding")
                        .takes("KEYWORD")
                        .honoured("--bind-to hwthread, numa or none", AprunDialect::bind),
                Rule.option("-b", "--bypass-app-transfer").accepted("Muster sends no program unless it is asked to."),
                Rule.option("-m", "--memory-per-pe").takes("SIZE").refused("Ask the scheduler for the memory."),
                Rule.variable("APRUN_XFER_LIMITS")
                        .asSwitch()
                        .refused("Set the limits in a script that starts the program."),
                Rule.variable("APRUN_DEFAULT_MEMORY").takes("SIZE").refused("Ask the scheduler for the memory."));
    }

    private static void bind(Use use, Request request) {
        request.add(
                "--bind-to",
                switch (use.text()) {
                    case "cpu" -> "hwthread";
                    case "numa_node" -> "numa";
                    case "none" -> "none";
                    default -> throw new Refusal("'" + use.text() + "' is no keyword", "Give cpu, numa_node or none.");
                });
    }

    /** Each program has one rank, unless it has a count of its own. */
    @Override
    public void complete(Request request) {
        for (int program = 0; program < request.programCount(); program++) {
            request.program(program).add("-n", "1");
        }
    }
}
