package dev.muster.pmi.pmix.server;

import dev.muster.core.Namespace;
import dev.muster.pmi.PmiHost;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The other jobs that one job's ranks deal with. libpmix must be told of each before a rank hears of it: it waits for ever
 * for the data of a job that it was not told of, and miscounts the local ranks of a fence.
 */
public final class KnownJobs {
    /** A job that spawns for weeks must forget those that have ended. */
    private static final int FIRST_SWEEP = 32;

    private final PmiHost host;
    private final ServedJob job;
    private final Neighbours neighbours;
    private final Map<String, Namespace> known = new HashMap<>();
    private int nextSweep = FIRST_SWEEP;
    private boolean closed;

    KnownJobs(PmiHost host, ServedJob job, Neighbours neighbours) {
        this.neighbours = neighbours;
        this.host = host;
        this.job = job;
    }

    /** Replies once libpmix knows the job, or with nothing if there is none of that name. */
    public void find(String name, Consumer<Optional<Namespace>> reply) {
        Namespace other = name.equals(host.namespace().name()) ? host.namespace() : known.get(name);
        if (other != null) {
            introduce(other, () -> reply.accept(Optional.of(other)));
        } else {
            host.others()
                    .describe(
                            name,
                            found -> found.ifPresentOrElse(
                                    described -> introduce(described, () -> reply.accept(found)),
                                    () -> reply.accept(found)));
        }
    }

    void introduce(Namespace other, Runnable introduced) {
        if (closed) {
            return;
        }
        if (known.put(other.name(), other) == null && known.size() >= nextSweep) {
            sweep();
        }
        neighbours.start(other.name(), () -> {
            if (!closed) {
                Server.OF_PROCESS.introduce(other, job, () -> job.requests().post(introduced));
            }
        });
    }

    public void close() {
        closed = true;
        known.keySet().forEach(name -> Server.OF_PROCESS.release(name, job));
        known.clear();
    }

    private void sweep() {
        nextSweep = Integer.MAX_VALUE;
        PendingReplies.<String, Boolean>forAll(
                known.keySet(),
                (name, done) -> host.others().describe(name, found -> {
                    if (found.isEmpty() && known.remove(name) != null) {
                        Server.OF_PROCESS.release(name, job);
                    }
                    done.accept(true);
                }),
                _ -> nextSweep = FIRST_SWEEP + 2 * known.size());
    }
}
