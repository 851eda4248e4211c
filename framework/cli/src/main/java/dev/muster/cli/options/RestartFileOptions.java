package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.runtime.restartfiles.FilePattern;
import dev.muster.runtime.restartfiles.RestartArguments;
import dev.muster.sstore.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;

/** The options for a program that writes restart files of its own. */
final class RestartFileOptions {
    static final String FILES = "snapshot-files";
    static final String ARGUMENTS = "restart-args";

    private RestartFileOptions() {}

    /** Returns the lists by which a job's description has these options, or refuses. */
    static Map<String, List<Bytes>> toLists(List<CommandLine> lines) {
        Map<String, List<Bytes>> lists = new LinkedHashMap<>();
        List<Bytes> patterns = Syntax.uses(lines, FILES).stream()
                .map(use -> Bytes.utf8(new FilePattern(use.getValue()).toString()))
                .distinct()
                .toList();
        if (!patterns.isEmpty()) {
            lists.put(Snapshot.FILE_PATTERNS, patterns);
        }
        for (int program = 0; program < lines.size(); program++) {
            Optional<String> text = Syntax.single(List.of(lines.get(program)), ARGUMENTS);
            if (text.isPresent()) {
                List<Bytes> words = split(text.get());
                RestartArguments.check(words, !patterns.isEmpty());
                lists.put(RestartArguments.LIST + program, words);
            }
        }
        return lists;
    }

    private static List<Bytes> split(String text) {
        List<Bytes> words;
        try {
            words = ShellWords.split(text);
        } catch (Refusal e) {
            throw new Refusal(
                    "--restart-args has a quote that is not closed, or ends in a backslash",
                    "Quote its words as in a shell.");
        }
        // A comment would swallow a further word.
        if (ShellWords.split(text + " x").size() == words.size()) {
            throw new Refusal("--restart-args has a word that starts with # or //", "Put that word in quotes.");
        }
        return words;
    }
}
