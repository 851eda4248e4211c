package dev.muster.dialect.shared;

import dev.muster.core.Bytes;
import dev.muster.dialect.ShellWords;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A job in Muster's own options.
 *
 * @param options for each program, its options, each as its name and its values
 * @param steps each option, variable and line of a file that was read
 * @param derived the options that the caller has not written as they are
 */
public record Translation(
        List<List<List<Bytes>>> options, List<List<Bytes>> commands, List<Step> steps, List<Derived> derived) {
    /** An option, as its name and its values, that stands for another option, a variable or a default. */
    public record Derived(List<Bytes> words, String source) {}

    /** What one source was taken to mean. */
    public record Step(String source, String meaning) {}

    static Translation of(Draft draft) {
        List<List<List<Bytes>>> options = new ArrayList<>();
        for (int program = 0; program < draft.commands.size(); program++) {
            options.add(new ArrayList<>());
        }
        List<Derived> derived = new ArrayList<>();
        for (Draft.Entry entry : draft.settle()) {
            options.get(entry.program()).add(entry.words());
            if (!entry.source().speaksForItself() && !entry.source().isWrittenAs(entry.words())) {
                derived.add(new Derived(entry.words(), entry.source().describe()));
            }
        }
        List<Step> steps = new ArrayList<>();
        for (Map.Entry<Source, String> source : draft.sources.entrySet()) {
            String meaning = meaning(draft, source.getKey(), source.getValue());
            if (!meaning.isEmpty()) {
                steps.add(new Step(source.getKey().describe(), meaning));
            }
        }
        return new Translation(options, List.copyOf(draft.commands), steps, derived);
    }

    private static String meaning(Draft draft, Source source, String remark) {
        Set<String> parts = new LinkedHashSet<>();
        for (Draft.Entry entry : draft.entries) {
            if (entry.source().equals(source)) {
                String words = ShellWords.join(entry.words());
                Draft.Entry stronger = draft.overriding(entry).orElse(null);
                if (stronger == null) {
                    parts.add(words);
                } else if (source.strength() != Strength.DEFAULT) {
                    parts.add("(" + words + " gives way to " + stronger.source().describe() + ")");
                }
            }
        }
        return parts.isEmpty() ? remark : String.join(" ", parts);
    }

    /** Whether {@link #arguments} can say it all. "--" ends the options for good, so it serves only the last program. */
    public boolean fitsOnALine() {
        return commands.subList(0, commands.size() - 1).stream().noneMatch(Translation::needsDashes);
    }

    private static boolean needsDashes(List<Bytes> command) {
        return command.contains(Bytes.utf8(":"))
                || (!command.isEmpty() && command.getFirst().indexOf('-', 0) == 0);
    }

    /** Returns the arguments of the {@code muster run} that runs the same job. */
    public List<Bytes> arguments() {
        List<Bytes> words = new ArrayList<>();
        for (int program = 0; program < commands.size(); program++) {
            if (program > 0) {
                words.add(Bytes.utf8(":"));
            }
            options.get(program).forEach(words::addAll);
            List<Bytes> command = commands.get(program);
            if (needsDashes(command)) {
                words.add(Bytes.utf8("--"));
            }
            words.addAll(command);
        }
        return words;
    }
}
