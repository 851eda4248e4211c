package dev.muster.server.job;

import dev.muster.posix.Errno;
import dev.muster.posix.io.StandardStreams;
import java.util.LinkedHashSet;

/** Lets {@code muster ps} see a head's oldest jobs. Each costs a descriptor, so the others wait their turn. */
public final class ControlSocketQuota {
    private final int limit;
    private final LinkedHashSet<ControlSocket> waiting = new LinkedHashSet<>();
    private int served;

    public ControlSocketQuota(int limit) {
        this.limit = limit;
    }

    public void add(ControlSocket socket) {
        waiting.add(socket);
        serveNext();
    }

    public void remove(ControlSocket socket) {
        if (!waiting.remove(socket)) {
            socket.close();
            served--;
            serveNext();
        }
    }

    private void serveNext() {
        if (served < limit && !waiting.isEmpty()) {
            served++;
            try {
                waiting.removeFirst().serve();
            } catch (Errno e) {
                System.err.print(StandardStreams.prefixed("'muster ps' will not show a job: " + e.getMessage()));
            }
        }
    }
}
