package dev.muster.cli.doctor;

import dev.muster.cli.dialect.CommandReader;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import dev.muster.runtime.protocol.Finding;
import dev.muster.runtime.summary.HostNames;
import dev.muster.server.job.Caller;
import dev.muster.server.job.PlainRun;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.DryRun;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.cli.Option;

/** {@code muster doctor}: says which step of a launch fails on which host. */
public final class DoctorCommand {
    private static final String USAGE = """
            Usage: muster doctor [OPTION...]
            Tries each step of a launch on each host: the launcher, installation, Java, version, connection,
            temporary folder, working folder, libpmix, and a rank. Exits with 125 if a job could not run on one.
            """;

    /** Hosts that the same is wrong with, as the first of them put it. */
    private record HostGroup(List<String> hosts, List<Finding> findings) {}

    private DoctorCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        List<Option> options = new ArrayList<>(PlacementOptions.all());
        options.addAll(ParameterOptions.all());
        options.addAll(ParameterOptions.ofDaemons());
        Syntax syntax = new Syntax("doctor", options, Set.of());
        CommandReader reader = new CommandReader(PlainRun.origin(invocation));
        Syntax.Arguments typed = reader.options(syntax, arguments);
        syntax.answerQuestions(invocation, typed.lines(), USAGE);
        List<String> words = typed.words();
        if (!words.isEmpty()) {
            throw new Refusal(
                    "doctor takes only options, not '" + words.getFirst() + "'",
                    "Name hosts with --host or --hostfile.");
        }
        CommandReader.Given given = reader.given(typed.lines());
        Map<String, List<Finding>> findings = DryRun.examine(
                invocation,
                Configuration.load(invocation, given.settings()),
                PlacementOptions.request(given.lines()),
                JobOptions.conditions(typed.lines(), Caller.SELF));
        Printer.print(report(findings));
        return findings.values().stream().flatMap(List::stream).anyMatch(Finding::fatal) ? Refusal.EXIT_STATUS : 0;
    }

    private static String report(Map<String, List<Finding>> findings) {
        Map<String, HostGroup> groups = new LinkedHashMap<>();
        findings.forEach((host, found) -> groups.computeIfAbsent(
                        HostNames.without(host, found.toString()), _ -> new HostGroup(new ArrayList<>(), found))
                .hosts
                .add(host));
        StringBuilder text = new StringBuilder();
        for (HostGroup group : groups.values()) {
            HostList hosts = HostList.of(group.hosts);
            if (group.findings.stream().noneMatch(Finding::fatal)) {
                text.append(hosts).append(": ok\n");
            }
            for (Finding finding : group.findings) {
                text.append(hosts)
                        .append(finding.fatal() ? ": FAILED at " : ": warning about ")
                        .append(finding.step())
                        .append('\n')
                        .append(finding.problem().indent(4));
            }
        }
        return text.toString();
    }
}
