package dev.muster.server.job;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.dvm.ControlMessages.AskCheckpoint;
import dev.muster.dvm.ControlMessages.AskCounters;
import dev.muster.dvm.ControlMessages.AskStacks;
import dev.muster.dvm.ControlMessages.AskStatus;
import dev.muster.dvm.ControlMessages.CancelJob;
import dev.muster.dvm.ControlMessages.Cancelling;
import dev.muster.dvm.ControlMessages.Checkpointed;
import dev.muster.dvm.ControlMessages.CountersAnswer;
import dev.muster.dvm.ControlMessages.StatusPart;
import dev.muster.dvm.Frame;
import dev.muster.posix.Descriptors;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.signal.Signals;
import dev.muster.posix.socket.Sockets;
import dev.muster.runtime.counters.JobCounters;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.launch.JobStatus;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.server.control.ClientConnection;
import dev.muster.server.control.RunningJob;
import dev.muster.server.control.StatusJson;
import dev.muster.server.node.Invocation;
import dev.muster.server.stacks.StackAnswer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where {@code muster ps}, {@code kill} and {@code checkpoint} reach one job. A connection carries one request. */
final class ControlSocket {
    private static final int MAX_SILENT_CLIENTS = 32;
    private static final Duration TIME_TO_ASK = Duration.ofSeconds(5);
    private static final int STATUS_PART_BYTES = 1 << 20;

    private final EpollLoop loop;
    private final Invocation invocation;
    private final HeadJob job;
    private final JobRequest request;
    private final @Nullable JobSnapshotFolder snapshots;
    private final RunningJob name;
    private final long startNs;
    private final Set<ControlRequest> requests = new HashSet<>();
    private int listener = -1;

    /** {@code pid} is that of {@code muster run}: the head, or a DVM's client. */
    ControlSocket(
            Invocation invocation, HeadJob job, JobRequest request, @Nullable JobSnapshotFolder snapshots, int pid) {
        this.invocation = invocation;
        this.job = job;
        this.request = request;
        this.snapshots = snapshots;
        loop = invocation.loop();
        name = new RunningJob(request.conditions().job(), pid);
        startNs = loop.nowNs();
    }

    void serve() {
        listener = Sockets.listenOnName(name.socketName());
        loop.watch(listener, EpollLoop.READABLE, this::accept);
    }

    /** Clients that wait for the job's end learn of it from this, or from the end of the process. */
    void close() {
        if (listener >= 0) {
            loop.unwatch(listener);
            Descriptors.close(listener);
            listener = -1;
        }
        List.copyOf(requests).forEach(ControlRequest::hangUp);
    }

    private void accept() {
        ClientConnection.accept(invocation, "job " + name.job(), listener).ifPresent(connection -> {
            if (requests.stream().filter(asking -> !asking.asked).count() >= MAX_SILENT_CLIENTS) {
                connection.close();
                return;
            }
            ControlRequest asking = new ControlRequest(connection);
            requests.add(asking);
            connection.listen(asking);
        });
    }

    private final class ControlRequest implements ClientConnection.FrameHandler {
        private final ClientConnection connection;
        private final Loop.Timer deadline;
        private Runnable whenClosed = () -> {};
        private boolean asked;

        ControlRequest(ClientConnection connection) {
            this.connection = connection;
            deadline = loop.after(TIME_TO_ASK, connection::close);
        }

        @Override
        public void received(Frame frame) {
            asked = true;
            deadline.cancel();
            if (frame.message() instanceof AskStatus) {
                job.status(this::sendStatus);
            } else if (frame.message() instanceof AskCounters) {
                job.counters(this::sendCounters);
            } else if (frame.message() instanceof AskStacks question) {
                whenClosed = StackAnswer.send(name.job(), job.stacks(), question, connection);
            } else if (frame.message() instanceof CancelJob) {
                connection.send(0, new Cancelling());
                job.interrupt(128 + Signals.TERM, "the job was ended by 'muster kill'");
            } else if (snapshots == null) {
                connection.refuse("job " + name.job() + " takes no snapshots", "Start it with --snapshot-dir DIR.");
            } else {
                checkpoint(snapshots, ((AskCheckpoint) frame.message()).stop());
            }
        }

        private void sendStatus(JobStatus status) {
            Bytes json = StatusJson.of(request, name.pid(), Duration.ofNanos(loop.nowNs() - startNs), status);
            for (int at = 0; at < json.length(); at += STATUS_PART_BYTES) {
                connection.send(0, new StatusPart(json.slice(at, Math.min(json.length(), at + STATUS_PART_BYTES))));
            }
            hangUp();
        }

        private void sendCounters(JobCounters counters) {
            long seconds = Duration.ofNanos(loop.nowNs() - startNs).toSeconds();
            connection.send(
                    0,
                    new CountersAnswer(
                            ProgramSpec.commandLine(request.programs()), seconds, RecordCodec.encode(counters)));
            hangUp();
        }

        private void checkpoint(JobSnapshotFolder folder, boolean stop) {
            folder.checkpoint(
                    number -> {
                        if (stop) {
                            String resume = "Resume it with: " + folder.restartCommand();
                            connection.send(0, new Checkpointed(number, "the job has stopped\n" + resume));
                            loop.post(() -> job.interrupt(
                                    128 + Signals.TERM,
                                    "the job was stopped at snapshot " + number + " by 'muster checkpoint'\n"
                                            + resume));
                        } else {
                            connection.send(0, new Checkpointed(number, ""));
                            hangUp();
                        }
                    },
                    connection::refuse);
        }

        void hangUp() {
            connection.whenWritten(connection::close);
        }

        @Override
        public void closed() {
            deadline.cancel();
            requests.remove(this);
            whenClosed.run();
        }
    }
}
