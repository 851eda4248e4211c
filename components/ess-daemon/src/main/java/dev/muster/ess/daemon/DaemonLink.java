package dev.muster.ess.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.Framing;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.ess.Membership;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The socket to the daemon. A thread of its own reads it, so that its end is noticed at any time. */
final class DaemonLink {
    /** An answer may hold the contact of every rank. */
    private static final int MAX_ANSWER_BYTES = 1 << 30;

    private final SocketChannel socket;
    private final String daemon;
    private final Map<Integer, CompletableFuture<WireReader>> answers = new ConcurrentHashMap<>();
    private final CompletableFuture<String> lost = new CompletableFuture<>();
    private final List<Consumer<Membership.Listener>> pendingEvents = new ArrayList<>();
    private Membership.@Nullable Listener watcher;
    private boolean closed;

    DaemonLink(String path, String daemon) {
        this.daemon = daemon;
        try {
            socket = SocketChannel.open(UnixDomainSocketAddress.of(path));
        } catch (IOException e) {
            throw new Refusal(
                    "cannot reach " + daemon + " at " + JavaRankProtocol.VARIABLE + " '" + path + "': "
                            + e.getMessage(),
                    "A rank must run as the daemon's user and see that folder, in a container too.");
        }
        Thread.ofPlatform().name("muster-daemon-link").daemon().start(this::readAll);
    }

    /** Sends a request, of which there is one of each kind, and waits for its answer or refuses. */
    WireReader ask(int kind, WireWriter fields) {
        CompletableFuture<WireReader> answer = answerTo(kind);
        write(JavaRankProtocol.frame(JavaRankProtocol.message(kind).rest(fields.toBytes())));
        CompletableFuture<WireReader> refusal = answerTo(JavaRankProtocol.REFUSED);
        CompletableFuture<Object> any = CompletableFuture.anyOf(answer, refusal, lost);
        if (kind == JavaRankProtocol.CONTACT) {
            awaitOthers(any);
        }
        any.join();
        if (answer.isDone()) {
            return answer.join();
        } else if (refusal.isDone()) {
            WireReader why = refusal.join();
            throw new Refusal(why.text(), why.text());
        }
        throw new Refusal(lost.join(), "See what 'muster run' has printed.");
    }

    /** Sends a request for which a lost daemon is no error. Returns whether the daemon answered. */
    boolean tell(int kind, WireWriter fields) {
        CompletableFuture<WireReader> answer = answerTo(kind);
        write(JavaRankProtocol.frame(JavaRankProtocol.message(kind).rest(fields.toBytes())));
        CompletableFuture.anyOf(answer, lost).join();
        return answer.isDone();
    }

    synchronized void watch(Membership.Listener listener) {
        watcher = listener;
        List.copyOf(pendingEvents).forEach(this::report);
        pendingEvents.clear();
    }

    synchronized void close() {
        closed = true;
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void awaitOthers(Future<?> any) {
        try {
            any.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(
                    "interrupted while waiting for the other ranks to join", "Every rank of the job must join.");
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private CompletableFuture<WireReader> answerTo(int kind) {
        return answers.computeIfAbsent(kind, _ -> new CompletableFuture<>());
    }

    private synchronized void write(Bytes frame) {
        // A pending interrupt would close the channel.
        boolean interrupted = Thread.interrupted();
        try {
            for (ByteBuffer rest = frame.asBuffer(); rest.hasRemaining(); ) {
                socket.write(rest);
            }
        } catch (IOException e) {
            ended();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void readAll() {
        Framing framing = new Framing(MAX_ANSWER_BYTES);
        try {
            while (true) {
                WireReader message = new WireReader(framing.read(socket));
                int kind = message.integer();
                if (kind == JavaRankProtocol.LOST) {
                    Ranges ranks = Ranges.read(message);
                    String why = message.text();
                    report(listener -> listener.ranksLost(ranks, why));
                } else {
                    answerTo(kind).complete(message);
                }
            }
        } catch (IOException | RuntimeException e) {
            ended();
        }
    }

    private synchronized void ended() {
        if (lost.complete("lost " + daemon)) {
            report(listener -> listener.daemonLost(lost.join()));
        }
    }

    private synchronized void report(Consumer<Membership.Listener> event) {
        if (watcher == null) {
            pendingEvents.add(event);
        } else if (!closed) {
            event.accept(watcher);
        }
    }
}
