package dev.muster.cli.dialect;

import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Table;
import dev.muster.core.Bytes;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.shared.Translation;
import dev.muster.dialect.shared.Vocabulary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a command line was read.
 *
 * @param dialect null if none was chosen
 * @param command a line for a shell that runs the same job
 * @param isAsTyped whether that line is the one that was typed, since no other would run
 */
public record Explanation(@Nullable String dialect, List<Translation.Step> steps, String command, boolean isAsTyped) {
    private static final Set<String> OF_MAP = Set.of("--explain", "--json");

    /** Takes the names of all dialects. */
    static Explanation of(@Nullable Vocabulary dialect, Translation translation, List<String> installed) {
        List<List<List<Bytes>>> options = new ArrayList<>();
        for (List<List<Bytes>> own : translation.options()) {
            options.add(new ArrayList<>(own));
            options.getLast()
                    .removeIf(words -> OF_MAP.contains(words.getFirst().toString())
                            || (dialect != null && DialectChoice.isMadeBy(words)));
        }
        if (dialect != null) {
            // With merely none chosen, the variables of every launcher would count.
            options.getFirst()
                    .addFirst(List.of(
                            Bytes.utf8("--mca"),
                            Bytes.utf8(Dialect.FRAMEWORK),
                            Bytes.utf8("^" + String.join(",", installed))));
        }
        return of(
                dialect,
                translation,
                new Translation(options, translation.commands(), List.of(), List.of()).arguments(),
                false);
    }

    /** Takes the line's arguments, and the words of each option among them. */
    static Explanation asTyped(
            @Nullable Vocabulary dialect, Translation translation, List<Bytes> arguments, List<List<Bytes>> options) {
        List<Bytes> words = new ArrayList<>(arguments);
        for (List<Bytes> option : options) {
            if (OF_MAP.contains("--" + Syntax.nameOf(option.getFirst().toString()))) {
                words.remove(option.getFirst());
            }
        }
        return of(dialect, translation, words, true);
    }

    private static Explanation of(
            @Nullable Vocabulary dialect, Translation translation, List<Bytes> arguments, boolean isAsTyped) {
        List<Translation.Step> steps = new ArrayList<>(translation.steps());
        steps.removeIf(step -> OF_MAP.contains(step.meaning()));
        return new Explanation(
                dialect == null ? null : dialect.name(),
                steps,
                ("muster run " + ShellWords.join(arguments)).strip(),
                isAsTyped);
    }

    public String text() {
        Table table = new Table("GIVEN", "TAKEN AS");
        steps.forEach(step -> table.add(step.source(), step.meaning()));
        return (dialect == null ? "No dialect is chosen.\n" : "The dialect is " + dialect + ".\n")
                + (steps.isEmpty() ? "" : table.toString().indent(2))
                + (isAsTyped ? "The same job, which can only be written as it was:\n  " : "The same job:\n  ") + command
                + "\n";
    }
}
