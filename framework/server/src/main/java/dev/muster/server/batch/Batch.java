package dev.muster.server.batch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.AskGpus;
import dev.muster.dvm.ControlMessages.AskHosts;
import dev.muster.dvm.ControlMessages.DvmGpus;
import dev.muster.dvm.ControlMessages.DvmHosts;
import dev.muster.dvm.ControlMessages.HostGpus;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.OutputWritten;
import dev.muster.dvm.ControlMessages.RanksOutput;
import dev.muster.dvm.ControlMessages.RunJob;
import dev.muster.dvm.ControlMessages.RunningJobs;
import dev.muster.dvm.ControlMessages.SignalJob;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmHost;
import dev.muster.dvm.Frame;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.io.WorkerThread;
import dev.muster.posix.signal.Signals;
import dev.muster.server.node.Invocation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Feeds the jobs of a file to a DVM, a window of them at a time. All calls come on the loop. */
public final class Batch {
    private static final Duration HOSTS_EVERY = Duration.ofSeconds(2);
    private static final Duration LAST_PATIENCE = Duration.ofSeconds(1);

    /** Jobs that wait in the DVM beyond one for each slot, so that a slot never waits for the client. */
    private static final int MIN_WAITING = 8;

    private static final int MAX_WAITING = 256;

    private static final class UnfinishedLine {
        final BatchJob job;
        final BatchFile.JobEntry line;
        final Instant submitted = Instant.now();
        boolean explained;

        UnfinishedLine(BatchJob job) {
            this.job = job;
            line = job.line();
        }
    }

    private final EpollLoop loop;
    private final DvmConnection dvm;
    private final BatchFile file;
    private final Function<BatchJob, List<Bytes>> arguments;
    private final StandardStreams streams;
    private final BatchOutput output;
    private final BatchProgress progress;
    private final WorkerThread reader;

    private final BatchTally tally = new BatchTally();
    private final Map<Long, UnfinishedLine> pending = new LinkedHashMap<>();
    private @Nullable BatchResults results;
    private int window;
    private long lastLine;
    private boolean reading;
    private boolean drained;
    private boolean reported;
    private boolean interrupted;
    private int exitStatus;
    private int cutStatus;
    private String whyCut = "";

    /** How many jobs were ended with the batch; negative until it is ended. */
    private int cutShort = -1;

    private Batch(
            EpollLoop loop,
            DvmConnection dvm,
            BatchFile file,
            Function<BatchJob, List<Bytes>> arguments,
            @Nullable BatchResults results) {
        this.loop = loop;
        this.dvm = dvm;
        this.file = file;
        this.arguments = arguments;
        this.results = results;

        streams = new StandardStreams(loop);
        output = new BatchOutput(streams, () -> cut(128 + Signals.PIPE, "", Signals.TERM), this::fail);
        progress = new BatchProgress(loop, dvm, streams);
        reader = new WorkerThread("muster-batch-file", loop);
    }

    /**
     * Runs the batch, and returns its exit status.
     *
     * @param arguments makes the arguments of {@code muster run} for a job, or refuses it
     */
    public static int run(
            Invocation invocation,
            DvmConnection dvm,
            BatchFile file,
            Function<BatchJob, List<Bytes>> arguments,
            @Nullable BatchResults results) {
        EpollLoop loop = invocation.loop();
        Batch batch = new Batch(loop, dvm, file, arguments, results);
        for (int signal : new int[] {Signals.INT, Signals.TERM, Signals.HUP}) {
            Signals.handle(signal, loop, () -> batch.interrupt(signal));
        }
        for (int signal : new int[] {Signals.USR1, Signals.USR2}) {
            Signals.handle(signal, loop, () -> batch.forward(signal));
        }
        loop.post(batch::start);
        loop.run();
        return batch.exitStatus;
    }

    private void start() {
        new WorkerThread("muster-batch-dvm", loop).submit(() -> {
            try {
                while (true) {
                    Frame frame = dvm.next();
                    loop.post(() -> received(frame));
                }
            } catch (Refusal e) {
                loop.post(() -> dvmGone(e));
            }
        });
        askForHosts();
        progress.start(file);
    }

    /** Ends the jobs as the signal would end a run. The second time it does not wait for them. */
    private void interrupt(int signal) {
        if (cutShort >= 0 || reported) {
            forward(signal);
            loop.after(LAST_PATIENCE, () -> exit(128 + signal));
        }
        interrupted = true;
        cut(128 + signal, "the batch was ended by " + Signals.name(signal), signal);
    }

    private void forward(int signal) {
        // The newest first, or those that wait would be started in the slots of those that end.
        new ArrayList<>(pending.keySet()).reversed().forEach(id -> dvm.send(id, new SignalJob(signal)));
    }

    private static int windowFor(int running) {
        return running + Math.clamp(running, MIN_WAITING, MAX_WAITING);
    }

    private void askForHosts() {
        dvm.send(0, new AskHosts());
    }

    private void received(Frame frame) {
        if (frame.message() instanceof DvmHosts answer) {
            int slots = 0;
            boolean beyondSlots = false;
            for (DvmHost host : answer.hosts()) {
                slots += host.slots();
                beyondSlots |= host.used() > host.slots();
            }
            window = windowFor(slots);
            if (beyondSlots) {
                dvm.send(0, new AskGpus());
            }
            loop.after(HOSTS_EVERY, this::askForHosts);
            review();
            return;
        } else if (frame.message() instanceof DvmGpus answer) {
            // Jobs that have GPUs may outnumber the slots, and every GPU is to have one more ready.
            int jobs = 0;
            for (HostGpus host : answer.hosts()) {
                jobs += host.ranks() + host.count();
            }
            window = Math.max(window, windowFor(jobs));
            review();
            return;
        } else if (frame.message() instanceof RunningJobs answer) {
            progress.running(answer.ids());
            return;
        }
        UnfinishedLine job = requireNonNull(pending.get(frame.id()));
        if (frame.message() instanceof RanksOutput ranks) {
            output.add(
                    frame.id(), ranks.stream(), ranks.data().bytes(), () -> dvm.send(frame.id(), OutputWritten.WELL));
        } else if (frame.message() instanceof Notice notice) {
            say(job, notice.text().toString());
        } else if (frame.message() instanceof JobResult result) {
            ended(job, result);
        }
    }

    private void say(UnfinishedLine job, String message) {
        job.explained = true;
        if (cutShort < 0) {
            String place = file.place(job.line.number()) + ": ";
            streams.say(place + message.replace("\n", "\n" + place));
        }
    }

    private void submit(BatchFile.@Nullable JobEntry line) {
        reading = false;
        drained |= line == null;
        if (line != null && !drained) {
            lastLine = line.number();
            Optional<BatchJob> job =
                    results == null ? Optional.of(new BatchJob(line, line.number(), "")) : results.toRun(line);
            job.ifPresentOrElse(this::send, this::skip);
        } else {
            progress.allRead();
        }
        review();
    }

    private void skip() {
        tally.skip();
        progress.skipped();
    }

    private void send(BatchJob next) {
        BatchFile.JobEntry line = next.line();
        UnfinishedLine job = new UnfinishedLine(next);
        pending.put(line.number(), job);
        progress.submitted();
        try {
            if (line.fault() == null) {
                List<Bytes> words = new ArrayList<>(arguments.apply(next));
                words.addFirst(Bytes.utf8("--batch-line=" + next.number()));
                dvm.send(line.number(), new RunJob(new Submission(words, false)));
            } else {
                refuse(job, line.fault());
            }
        } catch (Refusal e) {
            refuse(job, e.getMessage());
        }
    }

    private void refuse(UnfinishedLine job, String why) {
        say(job, why);
        ended(job, JobResult.withoutRanks(Refusal.EXIT_STATUS, job.submitted));
    }

    private void ended(UnfinishedLine job, JobResult result) {
        long line = job.line.number();
        pending.remove(line);
        output.finish(line);
        progress.ended(line, result);
        if (result.status() != 0 && !job.explained) {
            say(job, "the job ended with status " + result.status());
        }
        if (cutShort >= 0 && result.status() != 0) {
            cutShort++;
        } else {
            tally.add(job.line, result.status());
        }
        try {
            if (results != null) {
                results.add(job.job, result);
            }
        } catch (Refusal e) {
            results = null;
            fail(e);
        }
        review();
    }

    private void dvmGone(Refusal reason) {
        fail(reason);
        List.copyOf(pending.values()).forEach(job -> refuse(job, reason.getMessage()));
    }

    private void fail(Refusal reason) {
        cut(Refusal.EXIT_STATUS, reason.getMessage(), Signals.TERM);
    }

    private void cut(int status, String why, int signal) {
        if (cutShort < 0) {
            cutShort = 0;
            progress.stop();
            forward(signal);
            stopReading(status, why);
        }
    }

    private void stopReading(int status, String why) {
        drained = true;
        if (cutStatus == 0) {
            cutStatus = status;
            whyCut = why;
        }
        review();
    }

    private void review() {
        if (!drained && !reading && pending.size() < window) {
            reading = true;
            reader.submit(() -> {
                try {
                    BatchFile.JobEntry line = file.next();
                    loop.post(() -> submit(line));
                } catch (Refusal e) {
                    loop.post(() -> stopReading(Refusal.EXIT_STATUS, e.getMessage()));
                }
            });
        } else if (drained && pending.isEmpty() && !reported) {
            reported = true;
            report();
        }
    }

    private void report() {
        progress.stop();
        // A last write may still fail, and belongs in the summary.
        streams.whenWritten(() -> {
            summary().ifPresent(streams::say);
            streams.whenWritten(this::exit);
        });
        if (interrupted) {
            // A reader that is stuck must not outlast Ctrl-C.
            loop.after(LAST_PATIENCE, () -> {
                summary().ifPresent(streams::sayPastStuckOutput);
                exit();
            });
        }
    }

    private Optional<String> summary() {
        List<String> lines = new ArrayList<>(List.of(tally.skips(), tally.failures(), whyCut));
        if (!whyCut.isEmpty() && lastLine > 0) {
            lines.add((cutShort > 0 ? BatchTally.jobs(cutShort) + " did not finish, and " : "") + "nothing after line "
                    + lastLine + " was run");
        } else if (cutStatus == 0 && lastLine == 0) {
            lines.add(file.name() + " holds no job");
        }
        lines.removeIf(String::isEmpty);
        return lines.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", lines));
    }

    private void exit() {
        exit(cutStatus != 0 ? cutStatus : tally.exitStatus());
    }

    private void exit(int status) {
        exitStatus = status;
        loop.stop();
    }
}
