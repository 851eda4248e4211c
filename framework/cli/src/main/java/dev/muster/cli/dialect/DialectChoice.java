package dev.muster.cli.dialect;

import dev.muster.cli.options.OptionKinds;
import dev.muster.core.Bytes;
import dev.muster.dialect.Dialect;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selection;
import dev.muster.mca.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the parameter {@code dialect}, which must be known before the rest of a line can be read. */
final class DialectChoice {
    static final Setting NONE = new Setting(Dialect.FRAMEWORK, "", "default", false);

    private DialectChoice() {}

    /** Takes settings with the weakest first. */
    static Setting among(List<Setting> settings) {
        Setting choice = NONE;
        for (Setting setting : settings) {
            choice = isName(setting.name()) ? setting : choice;
        }
        return choice;
    }

    /** Returns the site's lock on the choice, if there is one. */
    static Optional<Setting> lockIn(List<Setting> standing) {
        return standing.stream()
                .filter(setting -> setting.isLocked() && isName(setting.name()))
                .reduce((_, last) -> last);
    }

    static void requireAllowed(Setting choice, List<Setting> standing) {
        Setting lock = lockIn(standing).orElse(choice);
        if (!Selection.parse(Dialect.FRAMEWORK, lock.text())
                .equals(Selection.parse(Dialect.FRAMEWORK, choice.text()))) {
            throw lock.overriddenBy("'" + choice.text() + "' (from " + choice.source() + ")");
        }
    }

    /** Returns what looks like a choice among the words, the last first. Some may be a program's arguments. */
    static List<Setting> seemingIn(List<Bytes> words) {
        List<Setting> choices = new ArrayList<>();
        for (int at = 0; at < words.size(); at++) {
            List<String> parts = parts(words.subList(at, Math.min(at + 3, words.size())));
            if (!parts.isEmpty()) {
                choices.addFirst(new Setting(Dialect.FRAMEWORK, parts.get(2), Setting.COMMAND_LINE, false));
            }
        }
        return choices;
    }

    /** Takes the words of one option. */
    static boolean isMadeBy(List<Bytes> option) {
        return !parts(option).isEmpty();
    }

    /** Returns the option, the name and the value, wherever a "=" has joined them. It returns nothing for other words. */
    private static List<String> parts(List<Bytes> words) {
        String first = words.getFirst().toString();
        if (!first.startsWith("-")
                || !first.contains("mca")
                || !OptionKinds.usualName(first).equals("--mca")) {
            return List.of();
        }
        List<String> parts = new ArrayList<>(List.of(first.split("=", 3)));
        for (Bytes word : words.subList(1, words.size())) {
            parts.add(word.toString());
        }
        return parts.size() >= 3 && isName(parts.get(1)) ? parts : List.of();
    }

    private static boolean isName(String name) {
        return Resolver.canonical(name).equals(Dialect.FRAMEWORK);
    }
}
