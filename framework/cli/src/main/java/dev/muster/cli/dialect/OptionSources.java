package dev.muster.cli.dialect;

import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.shared.Translation;
import dev.muster.mca.Setting;
import dev.muster.server.job.ParsedJob;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Knows what the options of a translated line stand for, so that messages can name what the user has written. */
public record OptionSources(List<Translation.Derived> options) implements ParsedJob.Hint {
    /** Returns the parameters among them, each with its true source. */
    List<Setting> settings() {
        List<Setting> settings = new ArrayList<>();
        for (Translation.Derived option : options) {
            if (option.words().getFirst().toString().equals("--mca")) {
                String value = FileNames.decode(option.words().get(2).toArray());
                settings.add(new Setting(option.words().get(1).toString(), value, option.source(), false));
            }
        }
        return settings;
    }

    @Override
    public Optional<String> about(String message) {
        Set<String> named = new LinkedHashSet<>();
        for (Translation.Derived option : options) {
            if (isNamedIn(message, option)) {
                named.add(ShellWords.join(option.words()) + " comes from " + option.source() + ". ");
            }
        }
        return named.isEmpty()
                ? Optional.empty()
                : Optional.of(String.join("", named) + "'muster map --explain' shows how a line is read.");
    }

    /** Returns the refusal with the hint after it, if there is one. */
    public Refusal addTo(Refusal refusal) {
        ProblemAndRemedy why = ProblemAndRemedy.of(refusal.getMessage());
        return about(refusal.getMessage())
                .map(hint -> new Refusal(why.problem(), why.remedy() + "\n" + hint))
                .orElse(refusal);
    }

    /** Messages call an option by its name, by that name as a modifier, or by a policy's modifiers. */
    private static boolean isNamedIn(String message, Translation.Derived option) {
        String name = option.words().getFirst().toString();
        if (name.equals("--mca")) {
            return false;
        }
        List<String> terms = new ArrayList<>(List.of(name));
        if (option.words().size() == 1 && name.startsWith("--")) {
            terms.add(name.substring(2).toUpperCase(Locale.ROOT));
        } else if (name.equals("--map-by") && option.words().getLast().indexOf(':', 0) >= 0) {
            terms.add(option.words().getLast().toString().replaceFirst("^:", ""));
        }
        return terms.stream()
                .anyMatch(term -> Pattern.compile("(?<![\\w-])" + Pattern.quote(term) + "(?![\\w-])")
                        .matcher(message)
                        .find());
    }
}
