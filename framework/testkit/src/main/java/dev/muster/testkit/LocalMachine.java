package dev.muster.testkit;

import dev.muster.core.Environment;
import dev.muster.posix.child.GuardedProcesses;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.child.ScratchFolders;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.MaskedFiles;
import dev.muster.posix.io.PooledThreads;
import dev.muster.posix.io.WorkerThread;
import dev.muster.posix.socket.PrivateSockets;
import java.time.Duration;
import java.util.OptionalInt;

/** A node with a daemon's real loop and {@link dev.muster.services.Services}. The test's own thread runs the loop. */
public final class LocalMachine implements AutoCloseable {
    private final EpollLoop loop = new EpollLoop();
    private final Guardian guardian = new Guardian();
    private final TestStreams streams = new TestStreams(loop);
    private final WorkerThread spawner = new WorkerThread("muster-spawner", loop);
    private final TestNode node;

    public LocalMachine() {
        Environment variables = new Environment().set("PATH", System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
        node = new TestNode(0, loop, variables)
                .withFacility(loop)
                .withFacility(guardian)
                .withFacility(spawner)
                .withFacility(streams)
                .withFacility(new MaskedFiles(OptionalInt.empty()))
                .withFacility(new GuardedProcesses(loop, guardian, variables))
                .withFacility(new PooledThreads())
                .withFacility(new PrivateSockets(loop))
                .withFacility(new ScratchFolders(guardian, variables));
    }

    /** Its only variable is {@code PATH}, until the test sets others. */
    public TestNode node() {
        return node;
    }

    /** What components have written to the job's streams. */
    public TestStreams streams() {
        return streams;
    }

    public void runFor(Duration span) {
        loop.after(span, loop::stop);
        loop.run();
    }

    /** Removes the scratch folders. A process that still runs is ended when the JVM exits. */
    @Override
    public void close() {
        spawner.retire();
        guardian.close();
    }
}
