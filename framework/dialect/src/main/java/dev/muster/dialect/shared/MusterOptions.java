package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.util.List;
import java.util.Optional;

/** What a translation must know of the command that it translates for. Names have their dashes. */
public interface MusterOptions {
    /** One of Muster's options, with the number of words that it took. */
    record Typed(String name, List<Bytes> values, int length) {}

    /** Reads the option at the start of the words, if Muster has it. */
    Optional<Typed> read(List<Bytes> words);

    /** Returns the usual spelling of an option. */
    String usualName(String name);

    /** Options of one kind say the same thing in different ways, so that only the strongest source's count. */
    String kind(String name, List<Bytes> values);

    /** Whether each program of a job has its own. */
    boolean belongsToProgram(String name);

    /** Refuses a value that is wrong by itself. */
    void check(String name, List<Bytes> values);

    /** Returns the variable that an option passes to the ranks, as its name and value. Else it returns an empty list. */
    List<Bytes> passedVariable(String name, List<Bytes> values);

    boolean isParameter(String name);

    /** Whether the parameter is Muster's and can have that value. */
    default boolean takesParameter(String name, String value) {
        return isParameter(name);
    }

    /** Whether Muster has its own answer to a parameter of that name, if only that it is misspelt. */
    default boolean answersParameter(String name) {
        return isParameter(name);
    }

    /** Says that neither Muster nor a dialect that counts has this option. */
    Refusal unknown(String argument);

    /** Returns the choice that is within a slip or two of the word. */
    default Optional<String> nearest(String word, List<String> choices) {
        return Optional.empty();
    }

    String fileToRead(String kind, String name);
}
