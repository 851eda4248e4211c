package dev.muster.itests.dialect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A command line with its variables and files. Its text is for a shell, in which $PWD is the line's own folder. */
final class Line {
    static final String PROGRAM = "$PWD/rank";

    final Map<String, String> files = new LinkedHashMap<>();
    final Map<String, String> variables = new LinkedHashMap<>();
    final List<String> arguments = new ArrayList<>();

    /** Adds one or more words. */
    void add(String words) {
        arguments.add(words);
    }

    /** Adds a line to a file, and returns the file's name. */
    String write(String file, String text) {
        files.merge(file, text + "\n", String::concat);
        return file;
    }

    /** One line of shell that writes the files and runs the launcher. */
    String script(String launcher) {
        StringBuilder script = new StringBuilder();
        files.forEach(
                (name, text) -> script.append("printf -- \"%s\" >%s; ".formatted(text.replace("\n", "\\n"), name)));
        variables.forEach((name, value) -> script.append("%s=\"%s\" ".formatted(name, value)));
        return script + launcher + " " + String.join(" ", arguments);
    }

    /** Whether the regular expression occurs in the arguments, variables or files. */
    boolean has(String pattern) {
        return Pattern.compile(pattern).matcher(script("")).find();
    }

    /** The first group of the regular expression, where it first occurs. */
    Optional<String> find(String pattern) {
        return Pattern.compile(pattern)
                .matcher(script(""))
                .results()
                .findFirst()
                .map(match -> match.group(1));
    }
}
