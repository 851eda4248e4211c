package dev.muster.pmi.pmix.relay;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.socket.Sockets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The port that ranks are given before libpmix has one. It holds their connections until libpmix listens, and then
 * carries bytes both ways. Any user of the machine can reach it, so it passes on only those that name the job.
 */
public final class Relay {
    public static final int MAX_GREETING_BYTES = 16 << 10;
    static final int SPARE_CONNECTIONS = 64;

    /** Follows the connections between ranks and libpmix. */
    public interface Watcher {
        /** Returns the version of the libpmix that has just been connected to, or an empty text if it is not known. */
        default String serverVersion() {
            return "";
        }

        default void opened(Greeting greeting) {}

        /** The rank has no connection left. libpmix does not know yet. */
        default void leaving(int rank) {}

        /** libpmix has closed its end of the rank's last connection. */
        default void closed(int rank) {}

        /** The server has ended a connection first. The rank learns of it when {@code passOn} is run. */
        default void dropped(Runnable passOn) {
            passOn.run();
        }
    }

    /** A stand-in has no client. */
    private record Link(
            int rank,
            @Nullable FdConduit client,
            FdConduit server,
            @Nullable GroupTranslator groups) {}

    private final EpollLoop loop;
    private final String jobName;
    private final int maxUnknown;
    private final BiConsumer<Greeting, IntConsumer> findServer;
    private final Watcher watcher;
    private final Consumer<Refusal> fail;
    private final int listener = Sockets.listenOnLoopback();
    private final Set<FdConduit> open = new HashSet<>();
    private final Map<Integer, List<Link>> links = new HashMap<>();
    /** Connections that have not named the job yet, oldest first, with what they have sent. */
    private final LinkedHashMap<FdConduit, Bytes> unknown = new LinkedHashMap<>();

    private @Nullable Runnable idle;

    /** For each rank's connection, {@code findServer} gets its greeting and a callback for libpmix's port, which it may never call. */
    public Relay(
            EpollLoop loop,
            String jobName,
            int ranks,
            BiConsumer<Greeting, IntConsumer> findServer,
            Watcher watcher,
            Consumer<Refusal> fail) {
        this.loop = loop;
        this.jobName = Bytes.utf8(jobName).toLatin1();
        this.maxUnknown = ranks + SPARE_CONNECTIONS;
        this.findServer = findServer;
        this.watcher = watcher;
        this.fail = fail;
        loop.watch(listener, EpollLoop.READABLE, this::accept);
    }

    public int port() {
        return Sockets.port(listener);
    }

    /** Ends the rank's connections, and returns whether it had any. */
    public boolean hangUp(int rank) {
        List<Link> own = links.getOrDefault(rank, List.of());
        own.forEach(this::hangUp);
        return !own.isEmpty();
    }

    /** libpmix never answers a group's request whose last missing member on this node is lost. */
    public void failGroupsThatNeed(Proc lost) {
        for (List<Link> own : links.values()) {
            for (Link link : own) {
                if (link.client != null && link.groups != null && open.contains(link.client)) {
                    link.client.write(link.groups.failWhatNeeds(lost));
                }
            }
        }
    }

    /** Greets libpmix in the rank's name, as the model did in its own, and hangs up. */
    public void standIn(int rank, Greeting model) {
        Greeting greeting = model.from(rank, jobName);
        findServer.accept(greeting, port -> connect(null, greeting, port));
    }

    /** Calls back when libpmix has read all that ranks have sent on connections that have ended, and none is open. */
    public void whenIdle(Runnable callback) {
        if (links.isEmpty()) {
            callback.run();
        } else {
            idle = callback;
        }
    }

    public void close() {
        loop.unwatch(listener);
        Descriptors.close(listener);
        List.copyOf(open).forEach(this::drop);
        links.clear();
    }

    private void accept() {
        int socket = Sockets.accept(listener);
        if (socket >= 0) {
            FdConduit client = adopt(socket);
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

    private void readGreeting(FdConduit client) {
        Bytes more = client.read();
        Bytes greeting =
                more == null ? null : requireNonNull(unknown.get(client)).concat(more);
        if (greeting == null || greeting.length() > MAX_GREETING_BYTES) {
            drop(client);
        } else if (greeting.toLatin1().contains(jobName)) {
            unknown.remove(client);
            client.onReadable(null);
            Greeting whole = new Greeting(greeting, jobName);
            findServer.accept(whole, port -> connect(client, whole, port));
        } else {
            unknown.put(client, greeting);
        }
    }

    private void connect(@Nullable FdConduit client, Greeting greeting, int port) {
        try {
            GroupTranslator groups = GroupTranslator.between(greeting.version(), watcher.serverVersion())
                    .orElse(null);
            Link link = new Link(greeting.rank(), client, adopt(Sockets.connectToLoopback(port)), groups);
            links.computeIfAbsent(link.rank, _ -> new ArrayList<>()).add(link);
            link.server.write(greeting.withoutSpareByte());
            if (client == null) {
                hangUp(link);
            } else {
                carry(client, link.server, groups == null ? data -> data : groups::fromClient, () -> clientEnded(link));
                // Neither side of PMIx closes half of a connection.
                carry(
                        link.server,
                        client,
                        groups == null ? data -> data : groups::fromServer,
                        () -> watcher.dropped(() -> client.whenWritten(() -> end(link))));
                watcher.opened(greeting);
            }
        } catch (Errno e) {
            refuse(e);
        }
    }

    /** Bytes go behind the loop's tasks, so that the daemon has heard what libpmix said of a rank before the rank can act. */
    private void carry(FdConduit from, FdConduit to, UnaryOperator<Bytes> change, Runnable atEnd) {
        from.onReadable(() -> {
            Bytes data = from.read();
            if (data == null) {
                from.onReadable(null);
                atEnd.run();
            } else {
                loop.post(() -> pass(data, from, to, change, atEnd));
            }
        });
    }

    private void pass(Bytes data, FdConduit from, FdConduit to, UnaryOperator<Bytes> change, Runnable atEnd) {
        if (open.contains(from) && open.contains(to)) {
            to.write(change.apply(data));
            if (to.isBackedUp()) {
                from.onReadable(null);
                to.whenWritten(() -> {
                    if (open.contains(from)) {
                        carry(from, to, change, atEnd);
                    }
                });
            }
        }
    }

    private void clientEnded(Link link) {
        if (requireNonNull(links.get(link.rank)).size() == 1) {
            watcher.leaving(link.rank);
        }
        hangUp(link);
    }

    /** libpmix answers with the end of its own half, which shows that it has taken note. */
    private void hangUp(Link link) {
        if (link.client != null) {
            drop(link.client);
        }
        link.server.closeOutput();
        link.server.onReadable(null);
        loop.post(() -> awaitEnd(link));
    }

    private void awaitEnd(Link link) {
        if (open.contains(link.server)) {
            link.server.onReadable(() -> {
                if (link.server.read() == null) {
                    end(link);
                }
            });
            // A conduit that has already given its end calls no reader.
            if (link.server.read() == null) {
                end(link);
            }
        }
    }

    /** Both sides may end at the same time, and then it is called twice. */
    private void end(Link link) {
        if (!open.contains(link.server)) {
            return;
        }
        if (link.client != null) {
            drop(link.client);
        }
        drop(link.server);
        List<Link> own = requireNonNull(links.get(link.rank));
        // Not remove(link): a record's equals takes milliseconds to link.
        own.removeIf(other -> other.server.equals(link.server));
        if (own.isEmpty()) {
            links.remove(link.rank);
            watcher.closed(link.rank);
        }
        Runnable callback = idle;
        if (callback != null && links.isEmpty()) {
            idle = null;
            callback.run();
        }
    }

    private FdConduit adopt(int socket) {
        Sockets.sendWithoutDelay(socket);
        FdConduit conduit = FdConduit.socket(loop, socket);
        open.add(conduit);
        return conduit;
    }

    private void drop(FdConduit conduit) {
        unknown.remove(conduit);
        if (open.remove(conduit)) {
            conduit.close();
        }
    }

    private void refuse(Errno cause) {
        fail.accept(new Refusal(
                "cannot connect a rank to libpmix (" + cause.getMessage() + ")",
                "If descriptors have run out, raise their limit (ulimit -n) or put fewer ranks on each node."));
    }
}
