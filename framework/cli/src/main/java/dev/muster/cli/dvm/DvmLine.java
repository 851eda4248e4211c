package dev.muster.cli.dvm;

import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.DvmFolder;
import dev.muster.mca.Spelling;
import dev.muster.ras.Host;
import dev.muster.ras.HostSyntax;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.server.dvm.DvmRequest;
import dev.muster.server.dvm.TemporaryDvm;
import dev.muster.server.job.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * The arguments of {@code muster dvm}.
 *
 * @param action empty if none was given
 * @param words those after it that are no options
 */
record DvmLine(Syntax syntax, List<CommandLine> lines, String action, List<String> words) implements DvmRequest {
    private static final List<String> ACTIONS = List.of("start", "exec", "list", "stop", "add", "drain");

    static DvmLine parse(List<Bytes> arguments) {
        List<Option> options = new ArrayList<>();
        options.add(Syntax.option("name", "NAME", "Which DVM. Default: " + DvmFolder.DEFAULT_NAME + "."));
        PlacementOption.HOSTS.addTo(options, "Hosts, as a,b:4,node[01-16]:8 (also -H, -hosts).");
        PlacementOption.HOSTFILE.addTo(options);
        options.addAll(ParameterOptions.all());
        options.addAll(ParameterOptions.ofDaemons());
        options.add(Syntax.JSON);
        Syntax syntax = new Syntax("dvm", options, Set.of());
        Syntax.Arguments typed = syntax.parseAll(arguments);
        List<String> words = typed.words();
        return new DvmLine(syntax, typed.lines(), words.isEmpty() ? "" : words.removeFirst(), words);
    }

    /** Refuses what does not go with the action. */
    void check() {
        if (!ACTIONS.contains(action)) {
            throw new Refusal(
                    action.isEmpty() ? "'muster dvm' was not told what to do" : "'muster dvm' cannot '" + action + "'",
                    Spelling.suggestion(action, ACTIONS) + "Give one of: " + String.join(", ", ACTIONS) + ".");
        }
        boolean changesHosts = action.equals("add") || action.equals("drain");
        boolean starts = action.equals("start") || action.equals(TemporaryDvm.EXEC);
        for (Option use : lines.getFirst().getOptions()) {
            boolean fits = switch (use.getKey()) {
                case "name" -> true;
                case "json" -> action.equals("list");
                case "mca", "gmca", "tune", ParameterOptions.PREFIX, ParameterOptions.PRELOAD -> starts;
                default -> changesHosts || starts;
            };
            if (!fits) {
                throw new Refusal("'muster dvm " + action + "' takes no " + Syntax.dashed(use), "Drop it.");
            }
        }
        if (!changesHosts && !words.isEmpty()) {
            throw new Refusal(
                    "'muster dvm " + action + "' takes no argument such as '" + words.getFirst() + "'",
                    "A DVM's name follows --name" + (starts ? ", and hosts follow --host." : "."));
        }
        if (changesHosts && hostList().isEmpty() && !PlacementOption.HOSTFILE.isIn(lines)) {
            throw new Refusal("no host was named", "Name some: muster dvm " + action + " node1,node2");
        }
    }

    @Override
    public String name() {
        return Syntax.single(lines, "name").orElse(DvmFolder.DEFAULT_NAME);
    }

    @Override
    public PlacementRequest hosts(Caller caller) {
        CommandLine.Builder line = CommandLine.builder();
        PlacementOption.HOSTFILE.uses(lines).forEach(line::addOption);
        if (!hostList().isEmpty()) {
            syntax.parse(List.of(Bytes.utf8("--host=" + hostList())))
                    .line()
                    .iterator()
                    .forEachRemaining(line::addOption);
        }
        return PlacementOptions.request(List.of(line.get()), caller);
    }

    @Override
    public List<String> hostNames(Caller caller) {
        List<Host> hosts = new ArrayList<>(hostList().isEmpty() ? List.of() : HostSyntax.parseOption(hostList()));
        String file = PlacementOption.HOSTFILE.value(lines);
        if (file != null) {
            hosts.addAll(HostSyntax.readFile("hostfile", caller.fileToRead("hostfile", file)));
        }
        return hosts.stream().map(Host::name).distinct().toList();
    }

    private String hostList() {
        List<String> parts = new ArrayList<>(words);
        PlacementOption.HOSTS.uses(lines).forEach(use -> parts.add(use.getValue()));
        return String.join(",", parts);
    }
}
