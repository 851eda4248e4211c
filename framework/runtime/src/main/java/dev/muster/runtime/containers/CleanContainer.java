package dev.muster.runtime.containers;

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
    private static final Set<String> CLEANING = Set.of("--cleanenv", "--containall", "--compat");

    /** Short options may be joined, as in -ec. These letters take no value. */
    private static final String CLEANING_LETTERS = "-[cfipuw]*[eC][ceCfipuw]*";

    private CleanContainer() {}

    /** Takes a rank of a job that has several. A user who passes the rank's number into the container gets no warning. */
    public static Optional<String> warning(List<Bytes> command, Environment environment) {
        ApptainerCall call = ApptainerCall.in(command).orElse(null);
        if (call == null || passesRank(environment)) {
            return Optional.empty();
        }
        return call.options().stream()
                .filter(word -> CLEANING.contains(word) || word.matches(CLEANING_LETTERS))
                .findFirst()
                .or(() -> ApptainerCall.variableFor("CLEANENV|CONTAINALL|COMPAT", environment)
                        .map(name -> "with " + name))
                .map(option -> call.runtime() + " " + option
                        + " hides the job from its ranks, so each MPI rank will run alone\n"
                        + "Leave that option out. To keep your own variables out of the container, use"
                        + " --unset-env '^PATH,HOME'.");
    }

    private static boolean passesRank(Environment environment) {
        return environment.names().stream().anyMatch(name -> name.matches("(APPTAINER|SINGULARITY)ENV_.*RANK"));
    }
}
