package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.mca.Resolver;
import dev.muster.runtime.Frameworks;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Says which options of a job are the same, and which take each other's place. Names have their dashes. */
public final class OptionKinds {
    private static final Map<String, String> SYNONYMS = Map.of("wd", "wdir", "l", "tag-output", "gmca", "mca");
    private static final Set<String> OF_ONE_PROGRAM =
            Set.of("-n", "--host", "--hostfile", "--wdir", "--env", "--envlist", "--unset-env", "--restart-args");

    private OptionKinds() {}

    public static String usualName(String name) {
        String key = Syntax.nameOf(name);
        key = SYNONYMS.getOrDefault(key, key);
        for (PlacementOption option : PlacementOption.values()) {
            if (option.spellings().contains(key)) {
                key = option.spellings().getFirst();
            }
        }
        return (key.length() == 1 ? "-" : "--") + key;
    }

    public static boolean belongsToProgram(String name) {
        return OF_ONE_PROGRAM.contains(usualName(name));
    }

    /** Of the options of one kind, only those count that come from the strongest source. */
    public static String kind(String name, List<Bytes> values) {
        String usual = usualName(name);
        String first = values.isEmpty() ? "" : values.getFirst().toString();
        if (usual.equals("--mca")) {
            return "parameter " + Resolver.canonical(first);
        }
        if (usual.equals("--prefix") || usual.equals("--preload-muster")) {
            return "parameter " + (usual.equals("--prefix") ? Frameworks.PREFIX : Frameworks.PRELOAD).name();
        }
        if (usual.equals("--" + ParameterOptions.ENV_FOR)) {
            return "parameter " + Frameworks.ENV_FOR.name();
        }
        List<Bytes> variable = passedVariable(usual, values);
        if (!variable.isEmpty()) {
            return "variable " + variable.getFirst();
        }
        if (usual.equals("--rank-env")) {
            return usual + " " + first.split("=", 2)[0];
        }
        if (usual.equals("--map-by") && first.matches("(?i):(no)?oversubscribe")) {
            return PlacementOption.OVERSUBSCRIBE.name();
        }
        // A modifier by itself, such as ":PE=2", adds to the policy.
        if ((usual.equals("--map-by") || usual.equals("--bind-to")) && first.startsWith(":")) {
            return usual + first.split("=", 2)[0].toLowerCase(Locale.ROOT).replace("corecpus", "hwtcpus");
        }
        for (List<PlacementOption> kind : PlacementOptions.KINDS) {
            for (PlacementOption option : kind) {
                if (option.spellings().contains(Syntax.nameOf(usual))) {
                    return kind.getFirst().name();
                }
            }
        }
        return usual;
    }

    /** Returns the name of the variable that an option gives to the ranks, and its value if it has one. Else it returns nothing. */
    public static List<Bytes> passedVariable(String name, List<Bytes> values) {
        return switch (usualName(name)) {
            case "--genv", "--env" -> values;
            case "-x" -> {
                Bytes value = values.getFirst();
                int equals = value.indexOf('=', 0);
                yield equals < 0 ? values : List.of(value.slice(0, equals), value.slice(equals + 1));
            }
            default -> List.of();
        };
    }
}
