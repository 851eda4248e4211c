package dev.muster.cli.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.dvm.Frame;
import dev.muster.dvm.Result;
import dev.muster.dvm.Submission;
import dev.muster.posix.Signals;
import dev.muster.posix.ThisProcess;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One client's connection, at the DVM's end. */
final class DvmPeer {
    private final DvmHead head;
    private final Conduit conduit;
    private final int pid;
    private final Map<Long, DvmJob> jobs = new LinkedHashMap<>();
    private final List<Bytes> received = new ArrayList<>();
    private long receivedBytes;
    private int neededBytes = Integer.BYTES;
    private @Nullable ClientProcess client;
    private boolean greeted;
    private boolean closed;

    DvmPeer(DvmHead head, Conduit conduit, int pid) {
        this.head = head;
        this.conduit = conduit;
        this.pid = pid;
        conduit.onReadable(this::read);
    }

    ClientProcess client() {
        if (client == null) {
            client = new ClientProcess(pid);
        }
        return client;
    }

    void send(Frame.Kind kind, long id, Bytes body) {
        if (!closed) {
            conduit.write(new Frame(kind, id, body).encode());
        }
    }

    List<DvmJob> jobs() {
        return List.copyOf(jobs.values());
    }

    void finish(long id, Result result) {
        jobs.remove(id);
        send(Frame.Kind.RESULT, id, result.toBytes());
    }

    void whenWritten(Runnable callback) {
        conduit.whenWritten(callback);
    }

    /** Says why, and hangs up. */
    void refuse(String problemAndRemedy) {
        String[] parts = problemAndRemedy.split("\n", 2);
        send(
                Frame.Kind.REFUSED,
                0,
                new WireWriter().text(parts[0]).text(parts[parts.length - 1]).toBytes());
        close();
    }

    private void close() {
        if (!closed) {
            closed = true;
            conduit.close();
            List.copyOf(jobs.values()).forEach(DvmJob::clientLeft);
            head.left(this);
        }
    }

    private void read() {
        Bytes more = conduit.read();
        if (more == null) {
            close();
            return;
        }
        received.add(more);
        receivedBytes += more.length();
        if (receivedBytes < neededBytes) {
            return;
        }
        try {
            Bytes rest = takeFrames(Bytes.join(received));
            received.clear();
            received.add(rest);
            receivedBytes = rest.length();
        } catch (Refusal e) {
            refuse(e.getMessage());
        } catch (RuntimeException e) {
            refuse("the DVM '" + head.name() + "' cannot make sense of this client\nUse " + head.launcher() + ".");
        }
    }

    /** Returns the start of the first frame that is not whole. */
    private Bytes takeFrames(Bytes all) {
        Bytes rest = all;
        while (!closed && rest.length() >= Integer.BYTES) {
            neededBytes = Integer.BYTES + Frame.length(rest.asBuffer().getInt());
            if (rest.length() < neededBytes) {
                return rest;
            }
            take(Frame.decode(rest.slice(Integer.BYTES, neededBytes)));
            rest = rest.slice(neededBytes);
        }
        neededBytes = Integer.BYTES;
        return rest;
    }

    private void take(Frame frame) {
        if (!greeted) {
            greet(frame);
            return;
        }
        switch (frame.kind()) {
            case SUBMIT -> submit(frame.id(), Submission.read(frame.reader()));
            case COMMAND -> new DvmOrder(head, this, frame.id()).carryOut(Submission.read(frame.reader()));
            case ASK_HOSTS ->
                send(
                        Frame.Kind.HOSTS,
                        frame.id(),
                        new WireWriter()
                                .list(head.hosts(), (out, host) -> host.write(out))
                                .toBytes());
            default -> {
                DvmJob job = jobs.get(frame.id());
                if (job != null) {
                    tell(job, frame);
                }
            }
        }
    }

    private void greet(Frame frame) {
        if (frame.kind() != Frame.Kind.HELLO || frame.id() != Frame.VERSION) {
            throw new Refusal(
                    "the DVM '" + head.name() + "' is another version of Muster ("
                            + head.invocation().product().version() + ", protocol " + Frame.VERSION
                            + ") than this client (protocol " + frame.id() + ")",
                    "Use " + head.launcher() + ", or end the DVM with 'kill " + ThisProcess.id()
                            + "' and start it again.");
        }
        greeted = true;
    }

    private void submit(long id, Submission submission) {
        DvmJob job = new DvmJob(head, this, id, submission.attached());
        if (jobs.putIfAbsent(id, job) != null) {
            throw new IllegalArgumentException("the id is in use");
        }
        job.start(submission);
    }

    private static void tell(DvmJob job, Frame frame) {
        WireReader in = frame.reader();
        switch (frame.kind()) {
            case SIGNAL -> job.signal(in.integer());
            case CANCEL -> job.end(128 + Signals.TERM, "the job was cancelled");
            case WRITTEN -> job.terminal().written(in.choice(Frame.Outcome.class), in.text());
            case INPUT -> job.terminal().input(frame.body());
            case INPUT_FAILED -> job.terminal().inputFailed(frame.body().toString());
            default -> throw new IllegalArgumentException(frame.kind().name());
        }
    }
}
