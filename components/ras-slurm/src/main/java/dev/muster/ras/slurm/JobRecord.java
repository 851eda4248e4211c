package dev.muster.ras.slurm;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's line of {@code scontrol --oneliner show job}. Its times are spans, so no time zone or clock matters. */
record JobRecord(String line) {
    private static final String SPAN = "(?:(\\d{1,6})-)?(\\d{1,6}):(\\d\\d):(\\d\\d)";

    /**
     * The first task of an array has the array's number, for which Slurm lists every task. Of a heterogeneous job it returns the
     * component whose time ends first.
     */
    static Optional<JobRecord> find(String printed, String id) {
        return printed.lines()
                .filter(line ->
                        line.startsWith("JobId=" + id + " ") || line.matches("JobId=\\d+ HetJobId=" + id + " .*"))
                .map(JobRecord::new)
                .filter(job -> job.span("RunTime").isPresent()
                        && (job.span("TimeLimit").isPresent() || job.has("TimeLimit=UNLIMITED")))
                .min(Comparator.comparing(job -> job.timeLeft().orElse(ChronoUnit.FOREVER.getDuration())));
    }

    /** Empty if there is no limit. */
    Optional<Duration> timeLeft() {
        return span("TimeLimit").map(limit -> limit.minus(span("RunTime").orElseThrow()));
    }

    Optional<String> whyNoRequeue() {
        if (has("BatchFlag=0")) {
            return Optional.of("Slurm queues only a job of sbatch again");
        }
        return has("Requeue=0")
                ? Optional.of("the Slurm job was submitted without 'sbatch --requeue'")
                : Optional.empty();
    }

    /** The name that means this job alone, in an array too, and with all of its components. */
    String name() {
        Matcher job = Pattern.compile("(?:JobId=\\d+ Het)?JobId=(\\d+)(?: ArrayJobId=(\\d+) ArrayTaskId=(\\d+))?")
                .matcher(line);
        MatchResult ids = job.results().findFirst().orElseThrow();
        return ids.group(2) == null ? ids.group(1) : ids.group(2) + "_" + ids.group(3);
    }

    private boolean has(String field) {
        return (line + " ").contains(" " + field + " ");
    }

    private Optional<Duration> span(String key) {
        return Pattern.compile(" " + key + "=" + SPAN)
                .matcher(line)
                .results()
                .findFirst()
                .map(parts -> Duration.ofDays(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)))
                        .plusHours(Long.parseLong(parts.group(2)))
                        .plusMinutes(Long.parseLong(parts.group(3)))
                        .plusSeconds(Long.parseLong(parts.group(4))));
    }
}
