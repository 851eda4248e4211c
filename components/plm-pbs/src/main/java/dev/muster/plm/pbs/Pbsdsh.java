package dev.muster.plm.pbs;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.SchedulerTask;
import dev.muster.plm.Target;
import dev.muster.services.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Builds the command for one daemon. Every pbsdsh takes a host by its line in the node file, and only some by name. */
final class Pbsdsh implements CommandStarter.Launcher {
    static final String NODE_FILE = "PBS_NODEFILE";

    /** Runs its arguments only on the host whose name, without a domain, is $0. */
    private static final String ONLY_ON_HOST = "h=$(uname -n | tr A-Z a-z); [ \"${h%%.*}\" = \"$0\" ] && exec \"$@\";"
            + " echo \"muster: $h is not $0, so " + NODE_FILE + " is not the file that PBS wrote\" >&2; exit 125";

    private final Node node;
    private final String program;
    private final Map<String, Integer> firstLines = new HashMap<>();

    /** Job scripts put files of their own in the variable, whose lines the task manager knows nothing of. */
    private final boolean written;

    Pbsdsh(Node node, String program) {
        this.node = node;
        this.program = program;
        String file = node.environment().text(NODE_FILE).orElse("");
        written = file.endsWith("/" + node.environment().text("PBS_JOBID").orElse(""));
        int number = 0;
        for (TextFile.Line line : TextFile.read(NODE_FILE, file)) {
            firstLines.putIfAbsent(line.text().strip().toLowerCase(Locale.ROOT), number++);
        }
    }

    @Override
    public Command command(Target target, List<String> daemon) {
        String host = target.host().toLowerCase(Locale.ROOT);
        Integer line = firstLines.get(host);
        if (line == null) {
            throw new Refusal(
                    NODE_FILE + " has no line '" + target.host() + "'",
                    "Name the host as that file does, or give --mca plm ssh.");
        }
        List<String> words = new ArrayList<>(List.of(program, "-n", line.toString(), "--"));
        if (!written) {
            words.addAll(List.of("/bin/sh", "-c", ONLY_ON_HOST, host.replaceFirst("\\..*", "")));
        }
        words.addAll(SchedulerTask.words(node, target, daemon));
        return SchedulerTask.command(node, words);
    }
}
