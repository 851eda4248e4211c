package dev.muster.pmi.pmi1;

import java.util.HashMap;
import java.util.Map;

/** A line of PMI-1: {@code NAME=VALUE} fields with spaces between them. */
final class Line {
    private Line() {}

    /** Returns the fields. A value or a message may hold spaces, and so takes the rest of the line. */
    static Map<String, String> fields(String line) {
        Map<String, String> fields = new HashMap<>();
        int start = 0;
        while (start < line.length()) {
            boolean takesRest = line.startsWith("value=", start) || line.startsWith("message=", start);
            int space = takesRest ? -1 : line.indexOf(' ', start);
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
