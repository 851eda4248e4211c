package dev.muster.cli.daemon;

import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.mca.Setting;
import dev.muster.plm.Plm;
import dev.muster.server.node.DaemonProcess;
import dev.muster.server.node.Invocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** {@code muster daemon JAVA_HOME INDEX}: what the head starts on other nodes. The first argument is the script's. */
public final class DaemonCommand {
    private static final String USAGE = """
            Usage: muster daemon JAVA_HOME [--briefing=FILE] INDEX
            Serves a job on one host. Only Muster itself starts this.
            """;

    private DaemonCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        String option = arguments.size() == 3 ? arguments.get(1).toString() : "";
        Path file =
                option.startsWith(Plm.BRIEFING_OPTION) ? Path.of(option.substring(Plm.BRIEFING_OPTION.length())) : null;
        if (arguments.size() != 2 && file == null) {
            Syntax syntax = new Syntax("daemon", List.of(), Set.of());
            syntax.answerQuestions(invocation, List.of(syntax.parse(arguments).line()), USAGE);
            throw DaemonProcess.notByHand();
        }
        int index = Parameter.integer("a daemon's index", 1, 1, Integer.MAX_VALUE, "")
                .parse(arguments.getLast().toString(), Setting.COMMAND_LINE);
        return DaemonProcess.run(invocation, index, file);
    }
}
