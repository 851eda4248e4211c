package dev.muster.sim.cluster;

import dev.muster.core.Scratch;
import dev.muster.services.LocalSockets;

/** Sockets to which nobody connects, since the simulator runs no program. */
final class SimSockets implements LocalSockets {
    @Override
    public ListeningSocket listen(Scratch scratch, Listener listener) {
        return new Unvisited(scratch.reserve(scratch.temporaryFolder()) + "/sock");
    }

    @Override
    public ListeningPort listenOnLoopback(Listener listener) {
        return new UnvisitedPort(1);
    }

    private record UnvisitedPort(int number) implements ListeningPort {
        @Override
        public void close() {}
    }

    private record Unvisited(String path) implements ListeningSocket {
        @Override
        public void close() {}
    }
}
