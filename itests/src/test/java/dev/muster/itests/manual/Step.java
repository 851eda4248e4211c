package dev.muster.itests.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One command of a guide, with what the page says that it prints.
 *
 * @param line where it stands on the page
 * @param output the lines shown, or nothing for a command that the reader does not see
 * @param varying the parts of a line that differ from run to run
 * @param mayFail whether the page goes on to show its status
 */
record Step(
        int line,
        String command,
        Optional<List<String>> output,
        boolean anyOrder,
        List<Pattern> varying,
        boolean mayFail) {
    private static final String OMISSION = "...";
    private static final List<Pattern> ALWAYS_VARYING = Stream.of(
                    "\\bpid \\d+", "peak memory (at most )?[\\d.]+ [KMG]B", "\\bjob [0-9a-f]{8}\\b", "batch job \\d+")
            .map(Pattern::compile)
            .toList();

    static Step hidden(int line, String command) {
        return new Step(line, command, Optional.empty(), false, List.of(), false);
    }

    boolean accepts(int status, String printed) {
        if (status != 0 && !mayFail) {
            return false;
        }
        if (output.isEmpty()) {
            return true;
        }
        List<String> shown = comparable(output.get().stream());
        List<String> real = comparable(printed.lines());
        return anyOrder ? matchInAnyOrder(shown, real) : matchInOrder(shown, real);
    }

    /** Blanks are left out of the comparison, since the columns of a table are as wide as its varying values. */
    private List<String> comparable(Stream<String> lines) {
        return lines.filter(text -> !text.isBlank()).map(this::masked).toList();
    }

    private String masked(String text) {
        String result = text.strip().replaceAll("\\s+", " ");
        for (Pattern part :
                Stream.concat(ALWAYS_VARYING.stream(), varying.stream()).toList()) {
            result = part.matcher(result).replaceAll("\0");
        }
        return result;
    }

    private static boolean matchInOrder(List<String> shown, List<String> real) {
        if (shown.isEmpty()) {
            return real.isEmpty();
        }
        List<String> rest = shown.subList(1, shown.size());
        if (shown.getFirst().equals(OMISSION)) {
            for (int skipped = 0; skipped <= real.size(); skipped++) {
                if (matchInOrder(rest, real.subList(skipped, real.size()))) {
                    return true;
                }
            }
            return false;
        }
        return !real.isEmpty()
                && shown.getFirst().equals(real.getFirst())
                && matchInOrder(rest, real.subList(1, real.size()));
    }

    private static boolean matchInAnyOrder(List<String> shown, List<String> real) {
        List<String> unmatched = new ArrayList<>(real);
        for (String text : shown) {
            if (!text.equals(OMISSION) && !unmatched.remove(text)) {
                return false;
            }
        }
        return unmatched.isEmpty() || shown.contains(OMISSION);
    }
}
