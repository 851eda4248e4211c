package dev.muster.server.top;

import dev.muster.core.Refusal;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.dvm.ControlMessages.AskCounters;
import dev.muster.dvm.ControlMessages.CountersAnswer;
import dev.muster.dvm.ControlMessages.Refused;
import dev.muster.posix.process.ThisProcess;
import dev.muster.runtime.counters.JobCounters;
import dev.muster.server.control.RunningJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** The jobs that {@code muster top} shows, and the asking of their heads. One thread uses it at a time. */
public final class WatchedJobs {
    private static final int SILENCE_MS = 5000;

    /** Each costs a descriptor at both ends. */
    private static final int ASKED_AT_ONCE = 64;

    private static final int MAX_ROUNDS = 100;

    private final Predicate<RunningJob> wanted;
    private final Map<RunningJob, LoadMeter> meters = new HashMap<>();

    private WatchedJobs(Predicate<RunningJob> wanted) {
        this.wanted = wanted;
    }

    /** Refuses if there is no such job. */
    public static WatchedJobs named(String job) {
        return new WatchedJobs(RunningJob.named(job)::equals);
    }

    /** If the jobs are all of one command, a single run or a batch, it stays with that command's. It refuses if there is none. */
    public static WatchedJobs current() {
        List<Integer> pids =
                RunningJob.all().stream().map(RunningJob::pid).distinct().toList();
        if (pids.isEmpty()) {
            throw new Refusal(
                    "you have no job on " + ThisProcess.hostName(), "Ask on the host where 'muster run' was typed.");
        }
        return new WatchedJobs(job -> pids.size() > 1 || job.pid() == pids.getFirst());
    }

    /** Asks the heads, and returns nothing once no job is left. */
    public List<JobLoad> look() {
        List<JobLoad> loads = new ArrayList<>();
        // If all have ended while they were asked, a batch may have begun others.
        for (int round = 0; round < MAX_ROUNDS && loads.isEmpty(); round++) {
            List<RunningJob> jobs = RunningJob.all().stream().filter(wanted).toList();
            meters.keySet().retainAll(jobs);

            for (int from = 0; from < jobs.size(); from += ASKED_AT_ONCE) {
                ask(jobs.subList(from, Math.min(jobs.size(), from + ASKED_AT_ONCE)), loads);
            }
            if (jobs.isEmpty()) {
                break;
            }
        }
        return loads;
    }

    private void ask(List<RunningJob> jobs, List<JobLoad> loads) {
        Map<RunningJob, OptionalInt> connections = new LinkedHashMap<>();
        for (RunningJob job : jobs) {
            // A stopped head would only collect connections.
            connections.put(job, job.isStopped() ? OptionalInt.empty() : job.ask(new AskCounters()));
        }
        long deadlineNs = System.nanoTime() + SILENCE_MS * 1_000_000L;
        connections.forEach((job, connection) -> {
            // The jobs of a DVM that is silent must not cost that time each.
            int patienceMs = (int) Math.max(SILENCE_MS / ASKED_AT_ONCE, (deadlineNs - System.nanoTime()) / 1_000_000);
            List<Record> answers = connection.isEmpty()
                    ? List.of()
                    : RunningJob.answers(connection.getAsInt(), patienceMs).orElse(List.of());
            loadOf(job, answers).ifPresent(loads::add);
        });
    }

    private Optional<JobLoad> loadOf(RunningJob job, List<Record> answers) {
        if (!answers.isEmpty() && answers.getFirst() instanceof CountersAnswer answer) {

            JobCounters counters = RecordCodec.decode(JobCounters.class, answer.counters());
            return Optional.of(new JobLoad(
                    job.job(),
                    counters.state(),
                    answer.seconds(),
                    answer.command(),
                    counters.waitsFor().isEmpty() ? "" : "waits for " + counters.waitsFor(),
                    meters.computeIfAbsent(job, _ -> new LoadMeter()).measure(counters.nodes())));
        }
        if (!RunningJob.all().contains(job)) {
            return Optional.empty();
        }
        String state = job.isStopped() ? "stopped" : "silent";
        String note = !answers.isEmpty() && answers.getFirst() instanceof Refused
                ? "another version of Muster runs it: try 'muster ps'"
                : "";
        return Optional.of(new JobLoad(job.job(), state, 0, "", note, List.of()));
    }
}
