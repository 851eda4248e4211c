package dev.muster.pmi.pmix;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.posix.DescriptorLimit;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job from the moment that it needs libpmix. If libpmix cannot serve it, the job fails and those who wait stay waiting. */
final class ServedJob {
    /** Both ends of the relay's connection to libpmix, and the rank's to the relay. */
    private static final int DESCRIPTORS_PER_RANK = 3;

    private static final int DESCRIPTORS_OF_LIBRARY = 32;
    private static final AtomicLong NEXT_READER = new AtomicLong();

    private final Node node;
    private final PmiHost host;
    private final String name;
    private final Requests requests;
    private final List<Consumer<Server.Access>> waiting = new ArrayList<>();
    private final Map<Long, Consumer<Bytes>> unanswered = new HashMap<>();
    private Server.@Nullable Access access;

    ServedJob(Node node, PmiHost host) {
        this.node = node;
        this.host = host;
        name = host.namespace().name();
        requests = new Requests(node.loop(), host);
    }

    void start(Folders folders) {
        JobDescription job = new JobDescription(
                host.namespace(), host.node(), node.self().rank(), host.oversubscribed(), folders.session());
        try {
            DescriptorLimit.reserve(DESCRIPTORS_PER_RANK * job.localRanks().length + DESCRIPTORS_OF_LIBRARY);
            folders.create();
        } catch (Refusal refusal) {
            host.fail(refusal);
            return;
        }
        Server.OF_PROCESS.add(
                node.get(Pmix.LIBRARY),
                job,
                requests,
                ready -> requests.post(() -> {
                    access = ready;
                    waiting.forEach(user -> user.accept(ready));
                    waiting.clear();
                }));
    }

    Requests requests() {
        return requests;
    }

    /** Has libpmix leave a local rank out of the fences that list it. */
    void forget(int rank) {
        whenReady(server -> {
            try (Arena arena = Arena.ofConfined()) {
                // With a callback it does not block, and still comes before all that ranks send from now on.
                server.library()
                        .call("PMIx_server_deregister_client", new Proc(name, rank).copyTo(arena), Upcalls.IGNORE);
            }
        });
    }

    void whenReady(Consumer<Server.Access> user) {
        if (access == null) {
            waiting.add(user);
        } else {
            user.accept(access);
        }
    }

    /** Replies with a local rank's data, once the rank has published it. */
    void read(int rank, Consumer<Bytes> reply) {
        long reader = NEXT_READER.incrementAndGet();
        unanswered.put(reader, reply);
        whenReady(server -> {
            Upcalls.READERS.put(reader, modex -> requests.post(() -> answer(reader, modex)));
            try (Arena arena = Arena.ofConfined()) {
                int status = (int) server.library()
                        .call(
                                "PMIx_server_dmodex_request",
                                new Proc(name, rank).copyTo(arena),
                                Upcalls.DATA_READY,
                                reader);
                if (status != Library.SUCCESS) {
                    answer(reader, new Modex(status, Bytes.EMPTY));
                }
            }
        });
    }

    void close() {
        requests.close();
        List.copyOf(unanswered.keySet()).forEach(reader -> answer(reader, Modex.NOT_FOUND));
        try {
            Server.OF_PROCESS.remove(name, host.moreLaunchesMayFollow());
        } catch (ExecutionException | TimeoutException e) {
            node.log(Pmi.FRAMEWORK).info("libpmix did not let go of the job", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void answer(long reader, Modex modex) {
        if (access != null) {
            Upcalls.READERS.remove(reader);
        }
        requireNonNull(unanswered.remove(reader)).accept(modex.encode());
    }
}
