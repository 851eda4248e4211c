package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.pmi.PmiHost;
import java.util.function.Consumer;

/** Takes what libpmix asks for one job, on any thread, to the host on the loop. Nothing passes once it is closed. */
final class Requests {
    private final Loop loop;
    private final PmiHost host;
    private final Namespace namespace;
    private boolean closed;

    Requests(Loop loop, PmiHost host) {
        this.loop = loop;
        this.host = host;
        namespace = host.namespace();
    }

    /** libpmix shows only whole nodes arriving at a fence, so this is the one point at which a rank can be missed. */
    void connected(int rank) {
        post(() -> {
            host.initialized(rank);
            host.arrived(rank);
        });
    }

    void finalized(int rank) {
        post(() -> host.finalized(rank));
    }

    void abort(int rank, int status, String message) {
        post(() -> host.abort(rank, status, message));
    }

    /** Returns a status. The reply follows only on success. */
    int fence(int[] ranks, Bytes contribution, Consumer<Modex> reply) {
        return among(
                ranks,
                members -> host.fence(
                        members, contribution, parts -> deliver(new Modex(Library.SUCCESS, Bytes.join(parts)), reply)));
    }

    /** A fence that collects no data. */
    int barrier(int[] ranks, Consumer<Modex> reply) {
        return among(
                ranks, members -> host.barrier(members, () -> deliver(new Modex(Library.SUCCESS, Bytes.EMPTY), reply)));
    }

    private int among(int[] ranks, Consumer<Ranges> operation) {
        boolean all = false;
        for (int rank : ranks) {
            if (rank == Proc.EVERY_RANK) {
                all = true;
            } else if (!exists(rank)) {
                return Library.BAD_PARAMETER;
            }
        }
        Ranges members = all ? Ranges.below(namespace.size()) : Ranges.of(ranks);
        post(() -> operation.accept(members));
        return Library.SUCCESS;
    }

    /** Asks the rank's node for its data, and returns a status. The reply follows only on success. */
    int fetch(int rank, Consumer<Modex> reply) {
        if (!exists(rank)) {
            return Library.NOT_FOUND;
        }
        Bytes question = new WireWriter().number(rank).toBytes();
        post(() -> host.ask(namespace.map().nodeOf(rank), question, answer -> deliver(Modex.decode(answer), reply)));
        return Library.SUCCESS;
    }

    void broke(Throwable cause) {
        post(() -> host.fail(
                cause instanceof Refusal refusal
                        ? refusal
                        : new Refusal("cannot serve PMIx: " + cause, "This is a fault in Muster: please report it.")));
    }

    void post(Runnable task) {
        loop.post(() -> {
            if (!closed) {
                task.run();
            }
        });
    }

    /** Called on the loop. */
    void close() {
        closed = true;
    }

    private boolean exists(int rank) {
        return rank >= 0 && rank < namespace.size();
    }

    private void deliver(Modex modex, Consumer<Modex> reply) {
        if (!closed) {
            reply.accept(modex);
        }
    }
}
