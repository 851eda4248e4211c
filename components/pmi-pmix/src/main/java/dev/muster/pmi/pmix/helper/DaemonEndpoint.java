package dev.muster.pmi.pmix.helper;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.protocol.Framing;
import dev.muster.pmi.pmix.helper.HelperMessage.Kind;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.StandardStreams;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** The daemon as its helper sees it, through standard input and output. The daemon's calls are made on the helper's loop. */
public final class DaemonEndpoint {
    private static final int F_DUPFD_CLOEXEC = 1030;

    /** Makes a job's session in the helper. */
    public interface Opener {
        HelperSide open(Node node, DaemonSide daemon, DaemonSide.Setup setup);
    }

    private record Job(CallEndpoint calls, HelperNode node) {}

    private final EpollLoop loop = new EpollLoop();
    private final Opener opener;
    private final BooleanSupplier isRunning;
    private final int output = Libc.FCNTL.require(StandardStreams.OUTPUT, F_DUPFD_CLOEXEC, 3);
    private final Map<Integer, Job> jobs = new HashMap<>();
    private volatile CompletableFuture<HelperMessage> answer = new CompletableFuture<>();

    /** {@code isRunning} says whether libpmix has started. If not, a later job had better try in a new process. */
    public DaemonEndpoint(Opener opener, BooleanSupplier isRunning) {
        this.opener = opener;
        this.isRunning = isRunning;
        // What libpmix or the JVM prints must stay out of the messages.
        Libc.DUP2.require(StandardStreams.ERROR, StandardStreams.OUTPUT);
    }

    /** Serves for ever. {@code atEnd} runs on another thread when the daemon has closed the link, and must end the process. */
    public void serve(Runnable atEnd) {
        Thread.ofPlatform().name("muster-daemon-link").daemon().start(() -> {
            try {
                read(new FileInputStream(FileDescriptor.in).getChannel());
            } catch (IOException e) {
                atEnd.run();
            }
        });
        loop.run();
    }

    private void read(ReadableByteChannel input) throws IOException {
        Framing framing = new Framing(HelperMessage.MAX_BYTES);
        while (true) {
            HelperMessage message = HelperMessage.of(framing.read(input));
            if (message.kind() == Kind.RESULT || message.kind() == Kind.REFUSAL) {
                answer.complete(message);
            } else {
                loop.post(() -> receive(message));
            }
        }
    }

    private void receive(HelperMessage message) {
        Job job = jobs.get(message.job());
        if (message.kind() == Kind.OPEN) {
            open(message.job());
        } else if (message.kind() == Kind.END) {
            jobs.remove(message.job());
            send(new HelperMessage(isRunning.getAsBoolean() ? Kind.END : Kind.END_OF_SERVICE, message.job()));
        } else if (job != null) {
            job.node.execute(() -> job.calls.serve(message.body()));
        }
    }

    private void open(int number) {
        CallEndpoint calls = new CallEndpoint(call -> call(number, call));
        DaemonSide daemon = calls.otherRoot(DaemonSide.class);
        DaemonSide.Setup setup = daemon.setup();
        HelperNode node = new HelperNode(loop, daemon, setup);
        node.execute(() -> {
            calls.offerRoot(HelperSide.class, opener.open(node, daemon, setup));
            jobs.put(number, new Job(calls, node));
        });
    }

    /** Waiting keeps the order of things: the daemon knows that a rank has finalized before the rank is told so. */
    private synchronized Bytes call(int job, Bytes call) {
        answer = new CompletableFuture<>();
        send(new HelperMessage(Kind.CALL, job, call));
        HelperMessage result = answer.join();
        if (result.kind() == Kind.REFUSAL) {
            throw CallTypes.refusalSaying(result.body().toString());
        }
        return result.body();
    }

    private synchronized void send(HelperMessage message) {
        try {
            Descriptors.writeFully(output, message.framed());
        } catch (Errno e) {
            // The daemon is gone, which the reader is about to see.
            if (e.number() != Errno.EPIPE) {
                throw e;
            }
        }
    }
}
