package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * What a failed rank wrote last, which the end of a job's report repeats for the one that failed first.
 *
 * @param blamesPeer whether the rank says that it has lost another
 */
record LastLines(int rank, String host, Bytes tail, boolean blamesPeer) {
    static final int MAX_LINES = 20;

    private static final String ESCAPE_SEQUENCE = "\\e\\[[0-?]*+[ -/]*+[@-~]";
    private static final String CONTROL_BUT_TAB = "[\\p{Cc}&&[^\\t]]";

    /** Returns nothing if the rank wrote only blank lines. */
    String describe() {
        List<String> lines = new ArrayList<>();
        for (String written : tail.toString().split("\n", -1)) {
            // A progress bar draws itself again after each carriage return.
            String line = written.stripTrailing();
            line = line.substring(line.lastIndexOf('\r') + 1)
                    .replaceAll(ESCAPE_SEQUENCE, "")
                    .replaceAll(CONTROL_BUT_TAB, "");
            if (!line.isBlank()) {
                lines.add("  " + line);
            }
        }
        return lines.isEmpty()
                ? ""
                : "rank " + rank + " on " + host + " failed first. Its last lines were:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size()));
    }
}
