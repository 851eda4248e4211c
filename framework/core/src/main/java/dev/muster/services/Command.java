package dev.muster.services;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A program with its arguments, and how to run it. No shell reads the words. It never changes. */
public final class Command {
    private final List<String> words;
    private final @Nullable Environment environment;
    private final @Nullable Bytes directory;
    private final boolean mergesOutput;

    private Command(
            List<String> words, @Nullable Environment environment, @Nullable Bytes directory, boolean mergesOutput) {
        this.words = words;
        this.environment = environment;
        this.directory = directory;
        this.mergesOutput = mergesOutput;
    }

    /** Takes the program, and then its arguments. */
    public static Command of(List<String> words) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException("a command needs a program");
        }
        return new Command(List.copyOf(words), null, null, false);
    }

    /** Gives it these variables in place of the node's. */
    public Command withEnvironment(Environment variables) {
        return new Command(words, variables.copy(), directory, mergesOutput);
    }

    /** Runs it in this folder in place of Muster's. */
    public Command withDirectory(Bytes folder) {
        return new Command(words, environment, folder, mergesOutput);
    }

    /** Sends its standard output to its standard error, so that both arrive as lines. */
    public Command withMergedOutput() {
        return new Command(words, environment, directory, true);
    }

    public List<String> words() {
        return words;
    }

    public Optional<Environment> environment() {
        return Optional.ofNullable(environment).map(Environment::copy);
    }

    public Optional<Bytes> directory() {
        return Optional.ofNullable(directory);
    }

    public boolean mergesOutput() {
        return mergesOutput;
    }

    /** Returns the words quoted so that a shell, csh included, reads them back unchanged. */
    @Override
    public String toString() {
        StringJoiner line = new StringJoiner(" ");
        for (String word : words) {
            boolean plain = !word.isEmpty();
            for (int i = 0; i < word.length(); i++) {
                plain &= Character.isLetterOrDigit(word.charAt(i)) || "/._-+=:,@".indexOf(word.charAt(i)) >= 0;
            }
            line.add(plain ? word : "'" + word.replace("'", "'\\''").replace("!", "'\\!'") + "'");
        }
        return line.toString();
    }
}
