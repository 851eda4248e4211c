package dev.muster.runtime.containers;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The call of Apptainer, or of Singularity, in a rank's command.
 *
 * @param runtime the program's name, without its folder
 * @param options the words between that and the image
 */
record ApptainerCall(String runtime, List<String> options, String image) {
    private static final Set<String> RUNTIMES = Set.of("apptainer", "singularity");
    private static final Set<String> SUBCOMMANDS = Set.of("exec", "run");

    /** The options that take a value, as of Apptainer 1.4. The value of any other is taken for the image. */
    private static final String WITH_VALUE = "-[BHoSW]|--(app|apply-cgroups|authfile|bind|blkio-weight(-device)?|config"
            + "|cpu-shares|cpus|cpuset-(cpus|mems)|[cp]wd|dns|docker-host|(add|drop)-caps|env(-file)?|(fuse|no-)?mount|home"
            + "|hostname|memory(-reservation|-swap)?|netns-path|network(-args)?|overlay|pem-path|pids-limit|scratch"
            + "|security|workdir)";

    static Optional<ApptainerCall> in(List<Bytes> command) {
        for (int at = 0; at + 1 < command.size(); at++) {
            String word = command.get(at).toLatin1();
            String program = word.substring(word.lastIndexOf('/') + 1);
            if (RUNTIMES.contains(program)) {
                return Optional.of(of(program, command.subList(at + 1, command.size())));
            }
        }
        return Optional.empty();
    }

    private static ApptainerCall of(String runtime, List<Bytes> arguments) {
        List<String> options = new ArrayList<>();
        for (Bytes argument : arguments) {
            String word = argument.toString();
            boolean isValue = !options.isEmpty() && takesValue(options);
            if (!word.startsWith("-") && !SUBCOMMANDS.contains(word) && !isValue) {
                return new ApptainerCall(runtime, options, word);
            }
            options.add(word);
        }
        return new ApptainerCall(runtime, options, "");
    }

    /** Before the subcommand, -c is short for --config. After it, it stands for --contain. */
    private static boolean takesValue(List<String> options) {
        String last = options.getLast();
        return last.matches(WITH_VALUE)
                || (last.equals("-c") && options.stream().noneMatch(SUBCOMMANDS::contains));
    }

    /** Returns the variable that turns on one of the options, which are given as a pattern such as {@code CLEANENV|COMPAT}. */
    static Optional<String> variableFor(String options, Environment environment) {
        return environment.names().stream()
                .filter(name -> name.matches("(APPTAINER|SINGULARITY)_(" + options + ")")
                        && environment.text(name).orElse("").matches("(?i)1|t|true"))
                .findFirst();
    }
}
