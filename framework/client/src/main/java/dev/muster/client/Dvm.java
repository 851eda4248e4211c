package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.CancelJob;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.OutputWritten;
import dev.muster.dvm.ControlMessages.RanksOutput;
import dev.muster.dvm.ControlMessages.RunJob;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.dvm.Frame;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A connection to one of this user's DVMs on this host, for any program, rank or not. Any thread may use it. Its jobs
 * end when it is closed, or when this process dies.
 */
public final class Dvm implements AutoCloseable {
    private final String name;
    private final DvmConnection connection;
    private final Map<Long, DvmJob> jobs = new ConcurrentHashMap<>();

    /** Callers do not send, since an interrupt during a write would close the connection and end every job. */
    private final ExecutorService sender = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("muster-dvm-sender").daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private long lastId;
    private @Nullable MusterException failure;

    private Dvm(String name) {
        this.name = name;
        try {
            connection = DvmConnection.open(new DvmFolder(), name);
        } catch (Refusal e) {
            throw new MusterException(e.getMessage());
        }
    }

    /**
     * Connects to the DVM that {@code muster dvm start --name} gave this name.
     *
     * @throws MusterException if there is none
     */
    public static Dvm connect(String name) {
        Dvm dvm = new Dvm(name);
        Thread.ofPlatform().name("muster-dvm-receiver").daemon().start(dvm::receive);
        return dvm;
    }

    /** Submits a job whose output goes to {@link System#out} and {@link System#err}. */
    public DvmJob submit(String... arguments) {
        return submit(List.of(arguments), System.out, System.err);
    }

    /**
     * Submits a job, and returns at once. It has this process's folder and variables, and no input. One thread writes
     * the output of all the connection's jobs, and closes no stream.
     *
     * @param arguments those of {@code muster run}; if they are bad, the job ends with status 125
     * @throws MusterException if the DVM has gone, or was closed
     */
    public synchronized DvmJob submit(List<String> arguments, OutputStream output, OutputStream errors) {
        if (failure != null) {
            throw failure.forThisThread();
        }
        Submission submission =
                new Submission(arguments.stream().map(Bytes::utf8).toList(), false);
        long id = ++lastId;
        DvmJob job = new DvmJob(
                requireNonNull(output),
                requireNonNull(errors),
                () -> sender.execute(() -> connection.send(id, new CancelJob())));
        jobs.put(id, job);
        sender.execute(() -> {
            try {
                connection.send(id, new RunJob(submission));
            } catch (Refusal e) {
                jobs.remove(id);
                job.said(e.getMessage());
                job.ended(JobResult.withoutRanks(Refusal.EXIT_STATUS, Instant.now()));
            }
        });
        return job;
    }

    /** Ends the jobs that are left, and does not wait for that. The DVM stays up. */
    @Override
    public void close() {
        fail(new MusterException("the connection to the DVM '" + name + "' is closed"));
    }

    private void receive() {
        try {
            while (true) {
                Frame frame = connection.next();
                DvmJob job = jobs.get(frame.id());
                if (job != null) {
                    take(frame, job);
                }
            }
        } catch (RuntimeException | Error e) {
            fail(new MusterException(e instanceof Refusal refusal ? refusal.getMessage() : e.toString(), e));
        }
    }

    private void take(Frame frame, DvmJob job) {
        if (frame.message() instanceof RanksOutput output) {
            OutputWritten answer = write(job, output);
            sender.execute(() -> connection.send(frame.id(), answer));
        } else if (frame.message() instanceof Notice notice) {
            job.said(notice.text().toString());
        } else if (frame.message() instanceof JobResult result) {
            job.ended(result);
            jobs.remove(frame.id());
        }
    }

    private static OutputWritten write(DvmJob job, RanksOutput output) {
        try {
            job.write(output.stream(), output.data().bytes());
            return OutputWritten.WELL;
        } catch (IOException | RuntimeException e) {
            return new OutputWritten(OutputWritten.WriteOutcome.FAILED, e.toString());
        }
    }

    private synchronized void fail(MusterException problem) {
        if (failure == null) {
            failure = problem;
            sender.shutdownNow();
            connection.close();
            jobs.values().forEach(job -> job.result.completeExceptionally(problem));
            jobs.clear();
        }
    }
}
