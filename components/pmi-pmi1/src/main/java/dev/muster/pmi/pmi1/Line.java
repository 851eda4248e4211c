package dev.muster.pmi.pmi1;

import java.util.HashMap;
import java.util.Map;

/** A line of PMI-1: {@code NAME=VALUE} fields with spaces between them. */
final class Line {
    private Line() {}

    /** Returns the fields. A value or a message may hold spaces, and so takes the rest of the line. */
    static Map<String, String> fields(String line) {
        Map<String, String> fields = read(line, true);
        // Fields may come in any order, so a value that hides the command or its key was not the last.
        boolean hides = fields.containsKey("value") && !(fields.containsKey("cmd") && fields.containsKey("key"));
        return hides ? read(line, false) : fields;
    }

    private static Map<String, String> read(String line, boolean valueIsLast) {
        Map<String, String> fields = new HashMap<>();
        String spaced = line.replace('\t', ' ');
        int start = 0;
        while (start < line.length()) {
            boolean takesRest = (valueIsLast && line.startsWith("value=", start)) || line.startsWith("message=", start);
            int space = takesRest ? -1 : spaced.indexOf(' ', start);
            int end = space < 0 ? line.length() : space;
            int equals = line.indexOf('=', start, end);
            if (equals >= 0) {
                fields.put(line.substring(start, equals), line.substring(equals + 1, end));
            }
            start = end + 1;
        }
        return fields;
    }
}
