package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.iof.RankPattern;
import dev.muster.runtime.protocol.VariableRules;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options that say which variables ranks get. */
final class VariableOptions {
    private VariableOptions() {}

    static List<Option> all() {
        return List.of(
                Syntax.option("x", "NAME[=VALUE]", "Give the ranks a variable; after a ':', only that program's."),
                Syntax.option("genv", "NAME VALUE", "Give every rank a variable."),
                Syntax.option("env", "NAME VALUE", "Give this program's ranks a variable."),
                Syntax.option(
                        "rank-env", "NAME=PATTERN", "Give each rank a value of its own, such as GPU={local_rank}."),
                Syntax.option("genvlist", "A,B*", "Send only these of your variables to other hosts."),
                Syntax.option("envlist", "A,B*", "The same for this program."),
                Syntax.option("unset-env", "A,B*", "Keep these variables from this program, on every host."));
    }

    /** Returns the variables that options set for one program. */
    static Environment given(List<CommandLine> lines, int program, Environment callers) {
        List<Option> uses = Syntax.uses(lines.subList(0, 1), "x");
        uses.addAll(Syntax.uses(lines, "genv"));
        uses.addAll(Syntax.uses(lines.subList(program, program + 1), "x", "env"));
        Environment variables = new Environment();
        for (Option use : uses) {
            String[] parts =
                    use.getArgs() == 2 ? use.getValues() : use.getValue().split("=", 2);
            if (parts[0].isEmpty()) {
                throw new Refusal(
                        "a variable was given no name", "Write -x NAME=VALUE, or -x NAME to pass on your own.");
            }
            Bytes value = parts.length == 2 ? Bytes.latin1(parts[1]) : callers.bytes(parts[0]);
            if (value != null) {
                variables.set(parts[0], value);
            } else if (parts[0].endsWith(VariableRules.ALL)) {
                variables.setAll(VariableRules.select(parts[0], callers));
            }
        }
        OptionalLong line = BatchLine.of(lines);
        if (line.isPresent()) {
            variables.set(BatchLine.VARIABLE, Long.toString(line.getAsLong()));
        }
        return variables;
    }

    static VariableRules rules(List<CommandLine> lines, int program) {
        List<CommandLine> own = lines.subList(program, program + 1);
        Environment patterns = new Environment();
        for (Option use : Syntax.uses(lines, "rank-env")) {
            String[] parts = use.getValue().split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                throw new Refusal(
                        "--rank-env takes NAME=PATTERN, not '" + Bytes.latin1(use.getValue()) + "'",
                        "Write it as in --rank-env 'GPU={local_rank}'.");
            }
            patterns.set(
                    parts[0],
                    RankPattern.parse(Bytes.latin1(parts[1]), RankPattern.Purpose.VARIABLE)
                            .text());
        }
        List<Option> sent = Syntax.has(own, "envlist") ? Syntax.uses(own, "envlist") : Syntax.uses(lines, "genvlist");
        return new VariableRules(
                sent.isEmpty() ? VariableRules.ALL : joined(sent), joined(Syntax.uses(own, "unset-env")), patterns);
    }

    /** Lists add up, unless one of them names what it leaves out. */
    private static String joined(List<Option> uses) {
        String list = "";
        for (Option use : uses) {
            String next = use.getValue();
            if (next.contains("=")) {
                throw new Refusal(
                        Syntax.dashed(use) + " takes names, not '" + next + "'", "Set a value with -x NAME=VALUE.");
            } else if (list.isEmpty() || list.equals(next)) {
                list = next;
            } else if (Set.of(list, next).contains(VariableRules.ALL)
                    && (list.startsWith("^") || next.startsWith("^"))) {
                list = list.startsWith("^") ? list : next;
            } else if (list.startsWith("^") || next.startsWith("^")) {
                throw new Refusal(
                        Syntax.dashed(use) + " is given as both '" + list + "' and '" + next + "'",
                        "A list that starts with ^ must be the only one.");
            } else {
                list += "," + next;
            }
        }
        return list;
    }
}
