package dev.muster.runtime.pmisocket;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Spots a container that starts without the rank's variables. An MPI library in it finds no launcher and runs alone, so the
 * job succeeds with a wrong result, and no daemon hears of it.
 */
public final class CleanContainer {
    private static final Set<String> RUNTIMES = Set.of("apptainer", "singularity");
    private static final Set<String> SUBCOMMANDS = Set.of("exec", "run");
    private static final Set<String> CLEANING = Set.of("--cleanenv", "--containall", "--compat");

    /** Short options may be joined, as in -ec. These letters take no value. */
    private static final String CLEANING_LETTERS = "-[cfipuw]*[eC][ceCfipuw]*";

    private static final String CLEANING_VARIABLE = "(APPTAINER|SINGULARITY)_(CLEANENV|CONTAINALL|COMPAT)";

    /** The value of any other option is taken for the image, which ends the search. */
    private static final Set<String> WITH_VALUE = Set.of(
            "--bind",
            "-B",
            "--mount",
            "--no-mount",
            "--env",
            "--env-file",
            "--home",
            "-H",
            "--pwd",
            "--cwd",
            "--workdir",
            "-W",
            "--overlay",
            "-o",
            "--scratch",
            "-S",
            "--app");

    private CleanContainer() {}

    /** Takes a rank of a job that has several. A user who passes the rank's number into the container gets no warning. */
    public static Optional<String> warning(List<Bytes> command, Environment environment) {
        for (int at = 0; at + 1 < command.size(); at++) {
            String word = command.get(at).toLatin1();
            String runtime = word.substring(word.lastIndexOf('/') + 1);
            if (RUNTIMES.contains(runtime) && !passesRank(environment)) {
                return cleaningOption(command.subList(at + 1, command.size()))
                        .or(() -> cleaningVariable(environment))
                        .map(option -> runtime + " " + option
                                + " hides the job from its ranks, so each MPI rank will run alone\n"
                                + "Leave that option out. To keep your own variables out of the container, use"
                                + " --unset-env '^PATH,HOME'.");
            }
        }
        return Optional.empty();
    }

    private static Optional<String> cleaningOption(List<Bytes> arguments) {
        String previous = "";
        for (Bytes argument : arguments) {
            String word = argument.toLatin1();
            if (CLEANING.contains(word) || word.matches(CLEANING_LETTERS)) {
                return Optional.of(word);
            }
            if (!word.startsWith("-") && !SUBCOMMANDS.contains(word) && !WITH_VALUE.contains(previous)) {
                break;
            }
            previous = word;
        }
        return Optional.empty();
    }

    private static Optional<String> cleaningVariable(Environment environment) {
        return environment.names().stream()
                .filter(name -> name.matches(CLEANING_VARIABLE)
                        && environment.text(name).orElse("").matches("(?i)1|t|true"))
                .findFirst()
                .map(name -> "with " + name);
    }

    private static boolean passesRank(Environment environment) {
        return environment.names().stream().anyMatch(name -> name.matches("(APPTAINER|SINGULARITY)ENV_.*RANK"));
    }
}
