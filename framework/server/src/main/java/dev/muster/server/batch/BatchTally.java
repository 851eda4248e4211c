package dev.muster.server.batch;

import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Counts the jobs of a batch that have ended, in memory that does not grow with them. */
final class BatchTally {
    private static final int LINES_NAMED = 10;

    private final NavigableMap<Long, Integer> firstFailures = new TreeMap<>();
    private long ended;
    private long failed;
    private long skipped;

    void add(BatchFile.JobEntry line, int status) {
        ended++;
        if (status != 0) {
            failed++;
            firstFailures.put(line.number(), status);
            if (firstFailures.size() > LINES_NAMED) {
                firstFailures.pollLastEntry();
            }
        }
    }

    /** Counts a job that has succeeded in an earlier run. */
    void skip() {
        skipped++;
    }

    /** Empty if none was skipped. */
    String skips() {
        return skipped == 0 ? "" : "skipped " + jobs(skipped) + " that had succeeded already";
    }

    /** That of the first line that failed, whichever failed soonest. */
    int exitStatus() {
        return failed == 0 ? 0 : firstFailures.firstEntry().getValue();
    }

    /** Empty if none failed. */
    String failures() {
        StringJoiner lines =
                new StringJoiner(", ", failed == 1 ? "line " : "lines ", failed > LINES_NAMED ? ", ..." : "");
        firstFailures.keySet().forEach(line -> lines.add(line.toString()));
        return failed == 0 ? "" : failed + " of " + jobs(ended) + " failed: " + lines;
    }

    static String jobs(long count) {
        return count + (count == 1 ? " job" : " jobs");
    }
}
