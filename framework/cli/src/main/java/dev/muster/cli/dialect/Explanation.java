package dev.muster.cli.dialect;

import dev.muster.cli.text.Table;
import dev.muster.core.Bytes;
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
 */
public record Explanation(@Nullable String dialect, List<Translation.Step> steps, String command) {
    private static final Set<String> OF_MAP = Set.of("--explain", "--json");

    static Explanation of(@Nullable Vocabulary dialect, Translation translation) {
        List<List<List<Bytes>>> options = new ArrayList<>();
        for (List<List<Bytes>> own : translation.options()) {
            options.add(new ArrayList<>(own));
            options.getLast()
                    .removeIf(words -> OF_MAP.contains(words.getFirst().toString()) || DialectChoice.isMadeBy(words));
        }
        if (dialect != null) {
            // A variable or a file may still choose the dialect when the line is typed.
            options.getFirst().addFirst(List.of(Bytes.utf8("--mca"), Bytes.utf8("dialect"), Bytes.EMPTY));
        }
        List<Translation.Step> steps = new ArrayList<>(translation.steps());
        steps.removeIf(step -> OF_MAP.contains(step.meaning()));
        String arguments = ShellWords.join(new Translation(options, translation.commands(), steps).arguments());
        return new Explanation(dialect == null ? null : dialect.name(), steps, ("muster run " + arguments).strip());
    }

    public String text() {
        Table table = new Table("GIVEN", "TAKEN AS");
        steps.forEach(step -> table.add(step.source(), step.meaning()));
        return (dialect == null ? "No dialect is chosen.\n" : "The dialect is " + dialect + ".\n")
                + (steps.isEmpty() ? "" : table.toString().indent(2))
                + "The same job:\n  " + command + "\n";
    }
}
