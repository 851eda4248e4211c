package dev.muster.pmi.pmix;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.posix.DescriptorLimit;
import dev.muster.posix.Descriptors;
import dev.muster.posix.EpollLoop;
import dev.muster.posix.Errno;
import dev.muster.posix.FdConduit;
import dev.muster.posix.Sockets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The port that ranks are given before libpmix has one. It holds their connections until libpmix listens, and then
 * carries bytes both ways. Any user of the machine can reach it, so it passes on only those that name the job.
 */
final class Relay {
    static final int MAX_GREETING_BYTES = 16 << 10;
    static final int SPARE_CONNECTIONS = 64;

    private final EpollLoop loop;
    private final String jobName;
    private final int maxUnknown;
    private final Consumer<IntConsumer> findServer;
    private final Consumer<Refusal> fail;
    private final int listener = Sockets.listenOnLoopback();
    private final Set<Conduit> open = new HashSet<>();
    /** Connections that have not named the job yet, oldest first, with what they have sent. */
    private final LinkedHashMap<Conduit, Bytes> unknown = new LinkedHashMap<>();

    /** For each rank's connection, {@code findServer} gets a callback for libpmix's port, which it may never call. */
    Relay(EpollLoop loop, String jobName, int ranks, Consumer<IntConsumer> findServer, Consumer<Refusal> fail) {
        this.loop = loop;
        this.jobName = Bytes.utf8(jobName).toLatin1();
        this.maxUnknown = ranks + SPARE_CONNECTIONS;
        this.findServer = findServer;
        this.fail = fail;
        loop.watch(listener, EpollLoop.READABLE, this::accept);
    }

    int port() {
        return Sockets.port(listener);
    }

    void close() {
        loop.unwatch(listener);
        Descriptors.close(listener);
        List.copyOf(open).forEach(this::drop);
    }

    private void accept() {
        int socket = Sockets.accept(listener);
        if (socket >= 0) {
            Conduit client = adopt(socket);
            unknown.put(client, Bytes.EMPTY);
            client.onReadable(() -> readGreeting(client));
            if (unknown.size() > maxUnknown) {
                drop(unknown.firstEntry().getKey());
            }
        } else if (socket == -Errno.EMFILE || socket == -Errno.ENFILE || socket == -Errno.ENOMEM) {
            loop.unwatch(listener);
            refuse(new Errno("accept", -socket));
        }
    }

    private void readGreeting(Conduit client) {
        Bytes more = client.read();
        Bytes greeting =
                more == null ? null : requireNonNull(unknown.get(client)).concat(more);
        if (greeting == null || greeting.length() > MAX_GREETING_BYTES) {
            drop(client);
        } else if (greeting.toLatin1().contains(jobName)) {
            unknown.remove(client);
            client.onReadable(null);
            findServer.accept(port -> connect(client, greeting, port));
        } else {
            unknown.put(client, greeting);
        }
    }

    private void connect(Conduit client, Bytes greeting, int port) {
        try {
            Conduit server = adopt(Sockets.connectToLoopback(port));
            server.write(greeting);
            carry(client, server);
            carry(server, client);
        } catch (Errno e) {
            refuse(e);
        }
    }

    private void carry(Conduit from, Conduit to) {
        from.onReadable(() -> {
            Bytes data = from.read();
            from.onReadable(null);
            if (data == null) {
                // Neither side of PMIx closes half of a connection.
                to.whenWritten(() -> {
                    drop(from);
                    drop(to);
                });
            } else {
                to.write(data);
                to.whenWritten(() -> carry(from, to));
            }
        });
    }

    private Conduit adopt(int socket) {
        Sockets.sendWithoutDelay(socket);
        Conduit conduit = FdConduit.socket(loop, DescriptorLimit.moveAside(socket));
        open.add(conduit);
        return conduit;
    }

    private void drop(Conduit conduit) {
        unknown.remove(conduit);
        open.remove(conduit);
        conduit.close();
    }

    private void refuse(Errno cause) {
        fail.accept(new Refusal(
                "cannot connect a rank to libpmix (" + cause.getMessage() + ")",
                "If descriptors have run out, raise their limit (ulimit -n) or put fewer ranks on each node."));
    }
}
