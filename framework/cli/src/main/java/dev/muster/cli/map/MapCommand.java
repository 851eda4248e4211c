package dev.muster.cli.map;

import dev.muster.cli.dialect.LineReader;
import dev.muster.cli.dialect.ReadLine;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.cli.text.Table;
import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.runtime.binding.Drawing;
import dev.muster.runtime.head.Preview;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.server.job.Caller;
import dev.muster.server.job.PlainRun;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.DryRun;
import dev.muster.server.node.Invocation;
import dev.muster.topology.HwlocXml;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.Option;

/** {@code muster map}: shows where the same arguments to {@code run} would put each rank. */
public final class MapCommand {
    private static final String USAGE = """
            Usage: muster map [--json] [--explain] [--topology FILE] [OPTION...] [PROGRAM [ARGUMENT...]] [: ...]
            Shows where 'muster run' would put each rank, and starts none.
            """;

    private static final Option TOPOLOGY =
            Syntax.option("topology", "FILE", "Give every host this topology, in hwloc's XML, and contact none.");

    private MapCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        ReadLine read = new LineReader(PlainRun.origin(invocation))
                .job("map", List.of(Syntax.JSON, LineReader.EXPLAIN, TOPOLOGY), arguments);
        read.answerQuestions(invocation, USAGE);
        read.printWarnings();
        JobLine line = read.line();
        boolean json = Syntax.has(line.lines(), "json");
        boolean explain = Syntax.has(line.lines(), "explain");
        if (explain && !json) {
            // First, so that it also explains a job that is refused.
            Printer.print(read.explanation().text());
        }
        Configuration configuration = Configuration.load(invocation, line.settings(invocation.environment()));
        Preview.Result result;
        try {
            JobRequest job = line.request(configuration, Caller.SELF, invocation.environment());
            Optional<String> file = Syntax.single(line.lines(), "topology");
            result = DryRun.map(
                    invocation,
                    configuration,
                    job,
                    file.isEmpty() ? Optional.empty() : Optional.of(HwlocXml.read(file.get())));
        } catch (Refusal refusal) {
            throw explain ? refusal : read.withSources(refusal);
        }
        return json ? MapJson.print(result, explain ? read.explanation() : null) : Printer.print(text(result));
    }

    private static String text(Preview.Result result) {
        Plan plan = result.plan();
        StringBuilder text = new StringBuilder();
        for (int node = 0; node < plan.hosts().size(); node++) {
            int[] ranks = plan.map().ranksOn(node);
            text.append(plan.hosts().get(node).name())
                    .append(": ")
                    .append(Ranges.of(ranks).named("rank"));
            Preview.Bound bound = result.bound().get(node);
            boolean unbound =
                    bound == null ? plan.binding().isOff() : plan.places().isEmpty() && !bindsAny(bound);
            text.append(unbound ? ", unbound\n" : "\n");
            if (bound != null) {
                text.append(tables(plan, node, bound).indent(2)).append(MemoryText.lines(result, node));
            }
        }
        if (result.bound().size() < plan.hosts().size() && !plan.binding().isOff()) {
            text.append(
                    plan.binding().isSaid()
                            ? "A host that was not asked binds its ranks by --bind-to "
                                    + plan.binding().bindTo() + ".\n"
                            : "A host that was not asked binds each rank to a core if it has as many cores as ranks.\n");
        }
        return text.toString();
    }

    private static String tables(Plan plan, int node, Preview.Bound bound) {
        int[] ranks = plan.map().ranksOn(node);
        if (!plan.places().isEmpty()) {
            return GpuTable.of(bound.machine(), ranks, plan.placesOn(node));
        }
        return (bindsAny(bound) ? cpuTable(ranks, bound) : "") + GpuTable.ofAll(bound.machine());
    }

    private static boolean bindsAny(Preview.Bound bound) {
        return !bound.cpus().stream().allMatch(Ranges::isEmpty);
    }

    private static String cpuTable(int[] ranks, Preview.Bound bound) {
        Table table = new Table("RANK", "CPUS", "SOCKETS AND CORES");
        for (int local = 0; local < ranks.length; local++) {
            Ranges cpus = bound.cpus().get(local);
            table.add(
                    Integer.toString(ranks[local]),
                    cpus.isEmpty() ? "any" : cpus.toString(),
                    Drawing.of(bound.machine(), cpus));
        }
        return table.toString();
    }
}
