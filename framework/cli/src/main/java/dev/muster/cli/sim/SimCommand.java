package dev.muster.cli.sim;

import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.sim.StackMeasurement;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code muster sim}: reads the options of the simulator's two uses. */
public final class SimCommand {
    private static final String USAGE = """
            Usage: muster sim [--nodes N] [--ppn P] [--bytes PER_RANK] [--default] [OPTION...]
                   muster sim --stacks GROUPS [--nodes N] [--ppn P] [OPTION...]
                   muster sim --seeds N | --seed S [OPTION...]
            Simulates a launch and one fence with each grpcomm, or checks jobs under faults. It starts no process.
            """;

    private static final int MAX_NODES = 20_000;
    private static final int MAX_RANKS_PER_NODE = 4096;
    private static final int MAX_RANKS = 4_000_000;
    private static final int MAX_GROUPS = 10_000;

    /** What one frame can carry, less some room for its headers. */
    private static final int MAX_FENCE_BYTES = 1_000_000_000;

    private SimCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        List<Option> options = new ArrayList<>(List.of(
                Syntax.option("nodes", "N", "How many nodes; 64 unless given."),
                Syntax.option("ppn", "P", "Ranks on each node; 1 unless given."),
                Syntax.option("bytes", "PER_RANK", "What each rank contributes; 64 unless given. 0 is a barrier."),
                Syntax.option("default", "", "Run only the grpcomm that a real job would choose."),
                Syntax.option("nolocal", "", "Put the head on a further host, which runs no rank."),
                Syntax.option(
                        "stacks",
                        "GROUPS",
                        "In place of the fence, take the stacks of ranks that form so many groups."),
                Syntax.option("seeds", "N", "Check N jobs under faults, from seed 1 or from --seed."),
                Syntax.option("seed", "S", "Replay the job and faults of one seed."),
                Syntax.JSON));
        options.addAll(ParameterOptions.all());
        Syntax.Arguments typed = Syntax.read(invocation, "sim", USAGE, options, arguments);
        List<String> words = typed.words();
        if (!words.isEmpty()) {
            throw new Refusal(
                    "sim takes only options, not '" + words.getFirst() + "'", "'muster sim --help' lists them.");
        }
        return Syntax.has(typed.lines(), "seed", "seeds")
                ? checkSeeds(invocation, typed.lines())
                : measure(invocation, typed.lines());
    }

    private static int checkSeeds(Invocation invocation, List<CommandLine> lines) {
        if (Syntax.has(lines, "nodes", "ppn", "bytes", "default", "nolocal", "stacks")) {
            throw new Refusal(
                    "a seed decides its own job",
                    "Drop --nodes, --ppn, --bytes, --default, --nolocal and --stacks, or else --seed and --seeds.");
        }
        int first = number(lines, "seed", 1, 0, Integer.MAX_VALUE);
        int count = number(lines, "seeds", 1, 1, Integer.MAX_VALUE);
        StringBuilder options = new StringBuilder();
        for (Option use : Syntax.uses(lines, "mca", "gmca", "tune")) {
            options.append(" --").append(use.getKey());
            use.getValuesList()
                    .forEach(value -> options.append(" '")
                            .append(value.replace("'", "'\\''"))
                            .append('\''));
        }
        return new SimSeeds(ParameterOptions.load(invocation, lines), options.toString())
                .run(first, count, Syntax.has(lines, "json"));
    }

    private static int measure(Invocation invocation, List<CommandLine> lines) {
        int nodes = number(lines, "nodes", 64, 1, MAX_NODES);
        int ranksPerNode = number(lines, "ppn", 1, 1, MAX_RANKS_PER_NODE);
        int bytes = number(lines, "bytes", 64, 0, MAX_FENCE_BYTES);
        long ranks = (long) nodes * ranksPerNode;
        if (ranks > MAX_RANKS) {
            throw new Refusal(
                    ranks + " ranks are over the simulator's limit of " + MAX_RANKS, "Lower --nodes or --ppn.");
        }
        if (Syntax.has(lines, "stacks")) {
            return takeStacks(invocation, lines, nodes, ranksPerNode);
        }
        if (ranks * bytes > MAX_FENCE_BYTES) {
            throw new Refusal(
                    "a fence of " + ranks * bytes + " bytes is over the limit of " + MAX_FENCE_BYTES,
                    "Lower --bytes, --nodes or --ppn.");
        }
        SimTable table = new SimTable(
                ParameterOptions.load(invocation, lines), nodes, ranksPerNode, bytes, !Syntax.has(lines, "nolocal"));
        table.fill(Syntax.has(lines, "default"));
        return Printer.print(Syntax.has(lines, "json") ? table.json() : table.text());
    }

    private static int takeStacks(Invocation invocation, List<CommandLine> lines, int nodes, int ranksPerNode) {
        if (Syntax.has(lines, "bytes", "default")) {
            throw new Refusal("with --stacks there is no fence", "Drop --bytes and --default.");
        }
        int groups = number(lines, "stacks", 1, 1, MAX_GROUPS);
        Configuration configuration = ParameterOptions.load(invocation, lines);
        StackMeasurement result = StackMeasurement.run(
                configuration.catalog(),
                configuration.settings(),
                !Syntax.has(lines, "nolocal"),
                nodes,
                ranksPerNode,
                groups);
        SimStacksReport report = new SimStacksReport(nodes, ranksPerNode, result);
        return Printer.print(Syntax.has(lines, "json") ? report.json() : report.text());
    }

    private static int number(List<CommandLine> lines, String name, int usual, int min, int max) {
        return Syntax.single(lines, name)
                .map(text -> Parameter.integer("--" + name, usual, min, max, "").parse(text, Setting.COMMAND_LINE))
                .orElse(usual);
    }
}
