package dev.muster.cli;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.runtime.Preview;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.placement.Drawing;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** {@code muster map}: shows where the same arguments to {@code run} would put each rank. */
final class MapCommand {
    private static final String USAGE = """
            Usage: muster map [--json] [OPTION...] [PROGRAM [ARGUMENT...]] [: ...]
            Shows where 'muster run' would put each rank, and starts none.
            """;

    private MapCommand() {}

    static int run(Session session, List<Bytes> arguments) {
        JobLine line = JobLine.parse("map", List.of(Syntax.JSON), arguments);
        line.syntax().answerQuestions(session, line.lines(), USAGE);
        Configuration configuration = Configuration.load(session, line.lines());
        PlacementRequest request =
                configuration.request(line, session.environment()).placement();
        RealNode node = session.openNode(0, configuration.settings());
        UserTerminal terminal = new RealTerminal(node);
        List<Supplier<Preview.Result>> outcome = new ArrayList<>();
        Preview preview = new Preview(
                node,
                configuration.selector(node),
                configuration.settings(),
                DaemonCommand.installation(session),
                terminal,
                result -> {
                    outcome.add(result);
                    terminal.whenWritten(node.loop()::stop);
                });
        node.loop().post(() -> preview.start(request, new ThisMachine(node)));
        node.loop().run();
        Preview.Result result = outcome.getFirst().get();
        return Syntax.has(line.lines(), "json") ? MapJson.print(result) : Cli.print(text(result));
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
            if (bound == null || bound.cpus().stream().allMatch(Ranges::isEmpty)) {
                boolean known = bound != null || plan.binding().isOff();
                text.append(known ? ", unbound\n" : "\n");
                continue;
            }
            Table table = new Table("RANK", "CPUS", "SOCKETS AND CORES");
            for (int local = 0; local < ranks.length; local++) {
                Ranges cpus = bound.cpus().get(local);
                table.add(
                        Integer.toString(ranks[local]),
                        cpus.isEmpty() ? "any" : cpus.toString(),
                        Drawing.of(bound.machine(), cpus));
            }
            text.append('\n').append(table.toString().indent(2));
        }
        if (result.bound().size() < plan.hosts().size() && !plan.binding().isOff()) {
            text.append("A host that was not asked binds each rank to a core if it has as many cores as ranks.\n");
        }
        return text.toString();
    }
}
