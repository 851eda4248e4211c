package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.errmgr.Failure;
import java.util.ArrayList;
import java.util.List;

/** Words the end of a job's report, which repeats what the rank that failed first wrote last. */
final class LastLines {
    static final int MAX_LINES = 20;

    private static final String ESCAPE_SEQUENCE = "\\e\\[[0-?]*+[ -/]*+[@-~]";
    private static final String CONTROL_BUT_TAB = "[\\p{Cc}&&[^\\t]]";

    private LastLines() {}

    /** Returns nothing if the rank wrote only blank lines. */
    static String describe(Failure failure, Bytes tail) {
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
                : failure.ranks().named("rank") + " on " + failure.host() + " failed first. Its last lines were:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size()));
    }
}
