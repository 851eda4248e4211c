package dev.muster.cli.run;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.posix.Descriptors;
import dev.muster.posix.EpollLoop;
import dev.muster.posix.FdConduit;
import dev.muster.posix.Signals;
import dev.muster.posix.Sockets;
import dev.muster.posix.ThisProcess;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code muster ps}, {@code kill} and {@code checkpoint} reach a job's head: a Unix socket in the abstract namespace, which
 * needs no file and goes with the process. Each end hangs up on any user but its own. A request is one letter, and the
 * answer ends with the connection.
 */
public final class ControlSocket {
    public static final char STATUS = 's';
    public static final char KILL = 'k';
    public static final char CHECKPOINT = 'c';
    public static final char CHECKPOINT_AND_STOP = 'x';

    private static final int MAX_CLIENTS = 32;
    private static final Duration TIME_TO_ASK = Duration.ofSeconds(5);

    private final EpollLoop loop;
    private final HeadJob head;
    private final JobRequest request;
    private final @Nullable Saving saving;
    private final long startNs;
    private final int pid;
    private final List<Conduit> killers = new ArrayList<>();
    private int listener = -1;
    private int silentClients;

    /** {@code pid} is that of {@code muster run}: the head, or a DVM's client. */
    public ControlSocket(EpollLoop loop, HeadJob head, JobRequest request, @Nullable Saving saving, int pid) {
        this.pid = pid;
        this.saving = saving;
        this.loop = loop;
        this.head = head;
        this.request = request;
        this.startNs = loop.nowNs();
    }

    /** What the names of this user's sockets start with. The job and the head's process id follow. */
    static String namePrefix() {
        return "muster/" + ThisProcess.user() + "/";
    }

    void serve() {
        listener = Sockets.listenOnName(namePrefix() + request.conditions().job() + "/" + pid);
        loop.watch(listener, EpollLoop.READABLE, this::accept);
    }

    /** For a head that outlives the job. */
    void close() {
        if (listener >= 0) {
            loop.unwatch(listener);
            Descriptors.close(listener);
            listener = -1;
        }
        killers.forEach(Conduit::close);
    }

    private void accept() {
        int socket = Sockets.accept(listener);
        if (socket < 0) {
            return;
        }
        if (Sockets.peerUser(socket) != ThisProcess.user() || silentClients >= MAX_CLIENTS) {
            Descriptors.close(socket);
            return;
        }
        silentClients++;
        Conduit client = FdConduit.socket(loop, socket);
        Loop.Timer deadline = loop.after(TIME_TO_ASK, () -> answer(client, null));
        client.onReadable(() -> {
            Bytes asked = client.read();
            if (asked == null || !asked.isEmpty()) {
                deadline.cancel();
                answer(client, asked);
            }
        });
    }

    private void answer(Conduit client, @Nullable Bytes asked) {
        silentClients--;
        client.onReadable(null);
        if (listener < 0) {
            client.close();
        } else if (asked != null && asked.at(0) == STATUS) {
            head.status(status -> {
                client.write(StatusJson.of(request, pid, Duration.ofNanos(loop.nowNs() - startNs), status));
                client.whenWritten(client::close);
            });
        } else if (asked != null && asked.at(0) == KILL) {
            // The connection ends with the job, which is how the client knows.
            killers.add(client);
            head.interrupt(128 + Signals.TERM, "the job was ended by 'muster kill'");
        } else if (asked != null && (asked.at(0) == CHECKPOINT || asked.at(0) == CHECKPOINT_AND_STOP)) {
            if (saving == null) {
                Saving.refuse(
                        client,
                        "job " + request.conditions().job() + " takes no snapshots",
                        "Start it with --snapshot-dir DIR" + (pid == ThisProcess.id() ? "." : ", and without --dvm."));
            } else {
                saving.checkpoint(client, head, asked.at(0) == CHECKPOINT_AND_STOP);
            }
        } else {
            client.close();
        }
    }
}
