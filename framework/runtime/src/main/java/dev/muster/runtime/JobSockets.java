package dev.muster.runtime;

import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.services.LocalSockets;

/** Listens for one job, so that what its callbacks throw fails that job alone. */
record JobSockets(LocalSockets sockets, JobLoop loop) implements LocalSockets {
    @Override
    public ListeningSocket listen(Scratch scratch, Listener listener) {
        return sockets.listen(scratch, ofJob(listener));
    }

    @Override
    public ListeningPort listenOnLoopback(Listener listener) {
        return sockets.listenOnLoopback(ofJob(listener));
    }

    private Listener ofJob(Listener listener) {
        return new Listener() {
            @Override
            public void accepted(Conduit connection) {
                loop.execute(() -> listener.accepted(new JobProcesses.JobConduit(connection, loop)));
            }

            @Override
            public void failed(Refusal reason) {
                loop.execute(() -> listener.failed(reason));
            }
        };
    }
}
