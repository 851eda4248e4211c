package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.AskGpus;
import dev.muster.dvm.ControlMessages.AskHosts;
import dev.muster.dvm.ControlMessages.AskRunning;
import dev.muster.dvm.ControlMessages.ChangeDvm;
import dev.muster.dvm.ControlMessages.DvmGpus;
import dev.muster.dvm.ControlMessages.DvmHosts;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.dvm.ControlMessages.RestartJob;
import dev.muster.dvm.ControlMessages.RunJob;
import dev.muster.dvm.ControlMessages.RunningJobs;
import dev.muster.dvm.ControlMessages.Tail;
import dev.muster.dvm.Frame;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.LentInput;
import dev.muster.server.control.ClientConnection;
import dev.muster.server.job.Caller;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client of a DVM, with its unfinished jobs. They end when its connection does. */
final class ClientSession implements ClientConnection.FrameHandler {
    private final DvmServer server;
    private final ClientConnection connection;
    private final RequestParser parser;
    private final Map<Long, ClientJob> jobs = new LinkedHashMap<>();
    private @Nullable ClientProcess client;
    private @Nullable LentInput input;

    ClientSession(DvmServer server, ClientConnection connection, RequestParser parser) {
        this.server = server;
        this.connection = connection;
        this.parser = parser;
    }

    ClientProcess client() {
        if (client == null) {
            client = new ClientProcess(connection.pid());
        }
        return client;
    }

    /** A rank's input is never a terminal. */
    void takeInput(int descriptor) {
        if (input != null || Terminals.isTerminal(descriptor)) {
            Descriptors.close(descriptor);
        } else {
            input = new LentInput(descriptor);
        }
    }

    ClientConnection connection() {
        return connection;
    }

    List<ClientJob> jobs() {
        return List.copyOf(jobs.values());
    }

    private List<Long> running() {
        return jobs.entrySet().stream()
                .filter(job -> job.getValue().isRunning())
                .map(Map.Entry::getKey)
                .toList();
    }

    void finish(long id, Record result) {
        jobs.remove(id);
        connection.send(id, result);
    }

    @Override
    public void received(Frame frame) {
        long id = frame.id();
        switch (frame.message()) {
            case RunJob run -> submit(id, run.submission(), parser::run);
            case RestartJob restart -> submit(id, restart.submission(), parser::restart);
            case OfferJob offer -> {
                server.requireUp();
                add(id, true).consider(offer, parser);
            }
            case ChangeDvm change -> change(id, change.submission());
            case AskHosts _ -> connection.send(id, new DvmHosts(server.hosts()));
            case AskGpus _ -> connection.send(id, new DvmGpus(server.gpus()));
            case AskRunning _ -> connection.send(id, new RunningJobs(running()));
            default -> {
                // The job may have ended while the message was on its way.
                ClientJob job = jobs.get(id);
                if (job != null) {
                    job.received(frame.message());
                }
            }
        }
    }

    @Override
    public void closed() {
        jobs().forEach(ClientJob::clientLeft);
        if (input != null) {
            input.close();
        }
        server.left(this);
    }

    private void submit(long id, Submission submission, BiFunction<List<Bytes>, JobOrigin, ParsedJob> jobParser) {
        add(id, submission.attached()).start(submission, jobParser);
    }

    private ClientJob add(long id, boolean attached) {
        ClientJob job = new ClientJob(server, this, id, attached, attached ? input : null);
        if (jobs.putIfAbsent(id, job) != null) {
            throw new IllegalArgumentException("the id is in use");
        }
        if (attached) {
            // It is that job's to close.
            input = null;
        }
        return job;
    }

    /** Carries out {@code muster dvm add}, {@code drain} or {@code stop}. */
    private void change(long id, Submission submission) {
        Instant submitted = Instant.now();
        Runnable done = () -> connection.send(id, JobResult.withoutRanks(0, submitted));
        Consumer<RuntimeException> failed = problem -> {
            connection.send(id, new Notice(new Tail(server.invocation().explain(problem))));
            connection.send(id, JobResult.withoutRanks(Refusal.EXIT_STATUS, submitted));
        };
        try {
            DvmRequest request = parser.dvm(submission.arguments());
            if (request.action().equals("stop")) {
                server.stop(done);
                return;
            }
            server.requireUp();
            Caller caller = client().caller(submission.attached(), false);
            if (request.action().equals("add")) {
                server.head().pool().add(request.hosts(caller), done, failed::accept);
            } else {
                server.head().pool().drain(request.hostNames(caller), done);
            }
        } catch (RuntimeException e) {
            failed.accept(e);
        }
    }
}
