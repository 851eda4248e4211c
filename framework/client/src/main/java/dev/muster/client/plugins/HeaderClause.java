package dev.muster.client.plugins;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * One name in a header such as {@code Import-Package}.
 *
 * @param parameters its attributes, and its directives with their colon
 */
record HeaderClause(String name, Map<String, String> parameters) {
    private static final Pattern CLAUSE = Pattern.compile("(?:[^,\"]++|\"[^\"]*+\")++");
    private static final Pattern PART = Pattern.compile("(?:[^;\"]++|\"[^\"]*+\")++");
    private static final int VERSION_NUMBERS = 3;

    static List<HeaderClause> parse(String header) {
        List<HeaderClause> clauses = new ArrayList<>();
        for (String clause : matches(CLAUSE, header)) {
            // Several names may share the parameters that follow them.
            Map<String, String> parameters = new HashMap<>();
            for (String part : matches(PART, clause)) {
                String[] pair = part.replace("\"", "").split("=", 2);
                if (pair.length == 1) {
                    clauses.add(new HeaderClause(pair[0].strip(), parameters));
                } else {
                    parameters.put(pair[0].strip(), pair[1].strip());
                }
            }
        }
        return clauses;
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group).toList();
    }

    boolean isOptional() {
        return "optional".equals(parameters.get("resolution:"));
    }

    /** A version for an export, and a range for an import. */
    String version() {
        return parameters.getOrDefault("version", "0");
    }

    /** Whether this import can be served by that export. */
    boolean accepts(HeaderClause export) {
        if (!name.equals(export.name)) {
            return false;
        }
        String range = version();
        if (!range.contains(",")) {
            return compare(export.version(), range) >= 0;
        }
        String[] ends = range.substring(1, range.length() - 1).split(",", 2);
        int aboveFloor = compare(export.version(), ends[0]);
        int belowCeiling = compare(ends[1], export.version());
        return (range.startsWith("[") ? aboveFloor >= 0 : aboveFloor > 0)
                && (range.endsWith("]") ? belowCeiling >= 0 : belowCeiling > 0);
    }

    /** Orders versions by their three numbers, and then by their qualifiers. */
    static int compare(String version, String other) {
        String[] these = version.strip().split("\\.", VERSION_NUMBERS + 1);
        String[] those = other.strip().split("\\.", VERSION_NUMBERS + 1);
        int byNumbers = Arrays.compare(numbers(these), numbers(those));
        return byNumbers != 0 ? byNumbers : qualifier(these).compareTo(qualifier(those));
    }

    private static int[] numbers(String[] parts) {
        return Arrays.copyOf(
                Arrays.stream(parts)
                        .limit(VERSION_NUMBERS)
                        .mapToInt(Integer::parseInt)
                        .toArray(),
                VERSION_NUMBERS);
    }

    private static String qualifier(String[] parts) {
        return parts.length > VERSION_NUMBERS ? parts[VERSION_NUMBERS] : "";
    }
}
