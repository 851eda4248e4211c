package dev.muster.dialect;

import dev.muster.core.Component;
import dev.muster.core.Environment;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Turns one launcher's options, variables and files into options of {@code muster run}.
 *
 * <p>When it is chosen, its rules come before Muster's own options, and all of its methods are called. When none is chosen,
 * its rules serve the options that Muster lacks and the variables that it {@link Watches}, and it reads no files and adds no defaults.
 */
@ConsumerType
public interface Dialect extends Component {
    String FRAMEWORK = "dialect";

    /** The launcher, to follow "the command line of", such as "MPICH's Hydra". */
    String launcher();

    /** One rule for each option of the launcher, and for each variable that steers it. */
    List<Rule> rules();

    /**
     * Whether its line is a form of mpiexec's. If not, a lone ":" is an argument, and the start of a long option stands for it unless
     * Muster has an option of just that name. With no dialect chosen, its options then give way to those of the other dialects.
     */
    default boolean isMpiexec() {
        return true;
    }

    /** Reads the launcher's configuration files, after the options and before the variables. */
    default void readFiles(Request request) {}

    /** Adds the launcher's defaults, last of all. An option or a variable of the same kind overrides what it adds. */
    default void complete(Request request) {}

    /**
     * Whether the launcher itself has set a variable, for a job in which the caller is a rank. The variable then steers nothing.
     */
    default boolean isOfEnclosingJob(String variable, Environment environment) {
        return false;
    }

    /** The answer to {@code --version}. It must say that this is Muster, and may use the words that tools look for. */
    default String version(String musterVersion) {
        return "muster " + musterVersion + ", which takes the command line of " + launcher() + "\n";
    }

    /**
     * The names that the launcher is run under, each with the options of Muster that it implies. {@code muster dist} makes them
     * commands in {@code mpi/NAME/bin}.
     */
    default Map<String, List<String>> commands() {
        return Map.of("mpirun", List.of(), "mpiexec", List.of());
    }
}
