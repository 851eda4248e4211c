package dev.muster.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.TextFile;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The {@code muster run} line that is being put together, as one option, variable or file sees it. Options are Muster's own, written
 * with their dashes, and any spelling stands for all.
 *
 * <p>What is added counts as strongly as its source: the command line, then variables, then files, then the dialect's defaults. It is
 * dropped if a stronger source gives an option of the same kind. If two variables disagree, the run is refused.
 */
@ProviderType
public interface Request {
    /** Adds an option to the current program. A bad value is refused, with its source. */
    void add(String option, String... values);

    /** The same for values whose bytes must stay as they are, such as paths and variables. */
    void add(String option, List<Bytes> values);

    /** Takes out each use of an option, whatever its source. An option that belongs to one program is taken from the current one. */
    void remove(String option);

    /** Takes back what one use of the dialect's options has added, since another takes its place. */
    void withdraw(Use use);

    /**
     * Returns the first value of each use of an option that is in force, or "" for one that takes none. For an option that belongs to
     * one program, such as {@code -n}, these are the current program's.
     */
    List<String> values(String option);

    default boolean has(String option) {
        return !values(option).isEmpty();
    }

    /** Returns the value in force of one of Muster's own parameters, unless it has its default. */
    Optional<String> parameter(String name);

    /** Returns the dialect's own options and variables that have been read so far, in order. Any name of a rule finds all its uses. */
    List<Use> uses(String name);

    /**
     * Takes a value for a variable that steers the launcher, as if the caller had set it, and passes nothing to the ranks. Of
     * several values, the strongest source's and then the last counts. A name that no rule has is passed over.
     */
    void assign(String variable, Bytes value);

    /** Returns the value in force of a variable that has a rule, whether the caller, a parameter or a file has set it. */
    Optional<Bytes> variable(String name);

    /** Returns the value that an option gives a variable of the current program's ranks, or else the caller's. */
    Optional<Bytes> passed(String name);

    /** Has {@code muster map --explain} give this sentence as the reason why the source has added no option. */
    void explainNoEffect(String reason);

    /** Tells the user of something that does not stop the job, in a clause with no full stop. */
    void warn(String problem);

    /** The caller's variables. */
    Environment environment();

    /** How many programs the job has so far. */
    int programCount();

    /** Returns this request with another program as the current one. */
    Request program(int index);

    /** The current program and its arguments, which {@code muster map} may lack. */
    List<Bytes> command();

    void setCommand(List<Bytes> command);

    /** Returns this request as that option or variable sees it: what is added has its strength, and is explained as its meaning. */
    Request onBehalfOf(Use use);

    /** Returns this request as a line of a file sees it. In {@link Dialect#readFiles}, it is weaker than any variable. */
    Request onBehalfOf(TextFile.Line line);

    /**
     * Returns a path by which {@link TextFile} can read a file that the caller has named, or refuses.
     *
     * @param kind what the user would call the file, such as "configuration file"
     */
    String fileToRead(String kind, String name);

    /** Whether a program follows the options among these words. Nothing is done with them. */
    boolean namesProgram(List<Bytes> words);

    /** Reads words as if they stood on the command line: options, and perhaps programs with ":" between them. */
    void read(List<Bytes> words);

    /**
     * Reads the words of one line of a file of programs: options, and then a program whose arguments may hold a ":". Options that are
     * typed beside the file hold for the whole job, and those that belong to one program serve the lines that lack their own.
     */
    void readProgram(List<Bytes> words);
}
