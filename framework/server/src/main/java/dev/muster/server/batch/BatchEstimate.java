package dev.muster.server.batch;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** Says how far a batch has come, and how long the rest may take. Times count from any fixed moment. */
final class BatchEstimate {
    /** By line, when each was first seen running. */
    private Map<Long, Duration> running = new HashMap<>();

    private Duration start = Duration.ZERO;
    private Duration spent = Duration.ZERO;
    private long submitted;
    private long skipped;
    private long ended;
    private long failed;
    private long timed;
    private OptionalLong total = OptionalLong.empty();

    void submitted(Duration now) {
        if (submitted++ == 0) {
            start = now;
        }
    }

    /** A job has succeeded in an earlier run. It is done, and says nothing of the pace. */
    void skipped() {
        skipped++;
    }

    /** The file holds this many jobs, unless more have been read since. */
    void counted(long jobs) {
        total = OptionalLong.of(jobs);
    }

    void allRead() {
        counted(submitted + skipped);
    }

    void running(List<Long> lines, Duration now) {
        Map<Long, Duration> since = new HashMap<>();
        lines.forEach(line -> since.put(line, running.getOrDefault(line, now)));
        running = since;
    }

    /** {@code ran} is zero if no rank was started. */
    void ended(long line, int status, Duration ran) {
        running.remove(line);
        ended++;
        failed += status == 0 ? 0 : 1;
        if (ran.isPositive()) {
            timed++;
            spent = spent.plus(ran);
        }
    }

    String text(Duration now) {
        long all = Math.max(total.orElse(0), submitted + skipped);
        long left = all - skipped - ended;
        StringJoiner text = new StringJoiner(", ")
                .add(skipped + ended + (total.isPresent() ? " of " + all : "") + " done")
                .add(running.size() + " running")
                .add(failed + " failed");
        if (total.isPresent() && timed > 0 && left > 0) {
            text.add(words(Math.round(Math.ceil(secondsFor(left, now)))) + " left");
        }
        return text.toString();
    }

    /** Jobs that run count as partly done, or the first of a hundred to end would set the pace for all. */
    private double secondsFor(long left, Duration now) {
        double mean = seconds(spent) / timed;
        double partlyDone = 0;
        double longest = left > running.size() ? mean : 0;
        for (Duration since : running.values()) {
            double part = Math.min(1, seconds(now.minus(since)) / mean);
            partlyDone += part;
            longest = Math.max(longest, (1 - part) * mean);
        }
        return Math.max(longest, seconds(now.minus(start)) * (left - partlyDone) / (timed + partlyDone));
    }

    private static double seconds(Duration time) {
        return time.toSeconds() + time.toNanosPart() / 1e9;
    }

    private static String words(long seconds) {
        if (seconds <= 0) {
            // The last jobs have outlasted the others, which says nothing of when they end.
            return "unknown time";
        }
        long minutes = (seconds + 30) / 60;
        if (seconds < 100) {
            return "about " + seconds + " s";
        }
        return "about " + (minutes < 100 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min");
    }
}
