package dev.muster.pmi.pmix.server;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Takes what libpmix asks for one job, on any thread, to the host on the loop. Nothing passes once it is closed. */
public final class Requests {
    /** A fence or a fetch that libpmix waits for, and that is answered once. */
    private final class Pending {
        private final Ranges needed;
        private final Consumer<Pending> operation;
        private final Consumer<Modex> reply;

        Pending(Ranges needed, Consumer<Pending> operation, Consumer<Modex> reply) {
            this.needed = needed;
            this.operation = operation;
            this.reply = reply;
        }

        void start() {
            pending.add(this);
            if (needed.overlaps(lost)) {
                refuse();
            } else if (needed.overlaps(Ranges.of(vanished))) {
                held.add(this);
            } else {
                operation.accept(this);
            }
        }

        /** A status names nobody. The host does, when it hears that a rank has come in vain. */
        void refuse() {
            active.stream()
                    .filter(rank -> needed.contains(rank) && !lost.contains(rank))
                    .findFirst()
                    .ifPresent(host::arrived);
            answer(Modex.RANK_LOST);
        }

        void answer(Modex modex) {
            if (pending.remove(this) && !closed) {
                reply.accept(modex);
            }
        }
    }

    private final Loop loop;
    private final PmiHost host;
    private final Namespace namespace;
    private final Set<Pending> pending = new LinkedHashSet<>();
    private final Set<Integer> active = new HashSet<>();
    /** Local ranks whose connection has ended unfinalized. libpmix completes fences without them. */
    private final Set<Integer> vanished = new HashSet<>();
    /** Fences that need such a rank. They wait for word that it is lost, or for its next program. */
    private final List<Pending> held = new ArrayList<>();

    private Ranges lost = Ranges.NONE;
    private boolean closed;

    public Requests(Loop loop, PmiHost host) {
        this.loop = loop;
        this.host = host;
        namespace = host.namespace();
    }

    /** libpmix shows only whole nodes arriving at a fence, so this is the one point at which a rank can be missed. */
    public void connected(int rank) {
        post(() -> {
            if (lost.contains(rank)) {
                return;
            }
            active.add(rank);
            host.initialized(rank);
            host.arrived(rank);
            if (vanished.remove(rank)) {
                List<Pending> again = List.copyOf(held);
                held.clear();
                again.forEach(Pending::start);
            }
        });
    }

    public void finalized(int rank) {
        post(() -> {
            active.remove(rank);
            host.finalized(rank);
        });
    }

    /** Goes behind what libpmix has said of the rank, and ahead of what it will say on seeing this. */
    public void disconnected(int rank) {
        post(() -> {
            if (active.remove(rank)) {
                vanished.add(rank);
            }
        });
    }

    /** Called on the loop. */
    public boolean hasVanished(int rank) {
        return vanished.contains(rank);
    }

    /** Called on the loop. Fails what needs these ranks, now and later. */
    public void lost(Ranges ranks) {
        lost = lost.union(ranks);
        held.removeIf(waiting -> waiting.needed.overlaps(ranks));
        for (Pending waiting : List.copyOf(pending)) {
            if (waiting.needed.overlaps(ranks)) {
                waiting.refuse();
            }
        }
    }

    public void abort(int rank, int status, String message) {
        post(() -> host.abort(rank, status, message));
    }

    /** Returns a status. The reply follows only on success. */
    public int fence(int[] ranks, Bytes contribution, Consumer<Modex> reply) {
        return among(
                ranks,
                fence -> host.fence(
                        fence.needed,
                        contribution,
                        parts -> fence.answer(new Modex(Library.SUCCESS, Bytes.join(parts)))),
                reply);
    }

    /** A fence that collects no data. */
    public int barrier(int[] ranks, Consumer<Modex> reply) {
        return among(
                ranks,
                fence -> host.barrier(fence.needed, () -> fence.answer(new Modex(Library.SUCCESS, Bytes.EMPTY))),
                reply);
    }

    private int among(int[] ranks, Consumer<Pending> operation, Consumer<Modex> reply) {
        boolean all = false;
        for (int rank : ranks) {
            if (rank == Proc.EVERY_RANK) {
                all = true;
            } else if (!exists(rank)) {
                return Library.BAD_PARAMETER;
            }
        }
        Ranges members = all ? Ranges.below(namespace.size()) : Ranges.of(ranks);
        post(new Pending(members, operation, reply)::start);
        return Library.SUCCESS;
    }

    /** Asks the rank's node for its data, and returns a status. The reply follows only on success. */
    public int fetch(int rank, Consumer<Modex> reply) {
        if (!exists(rank)) {
            return Library.NOT_FOUND;
        }
        Bytes question = new WireWriter().number(rank).toBytes();
        Consumer<Pending> ask =
                fetch -> host.ask(namespace.map().nodeOf(rank), question, answer -> fetch.answer(Modex.decode(answer)));
        post(new Pending(Ranges.of(rank), ask, reply)::start);
        return Library.SUCCESS;
    }

    void broke(Throwable cause) {
        post(() -> host.fail(Library.explain(cause)));
    }

    public void post(Runnable task) {
        loop.post(() -> {
            if (!closed) {
                task.run();
            }
        });
    }

    /** Called on the loop. */
    public void close() {
        closed = true;
    }

    private boolean exists(int rank) {
        return rank >= 0 && rank < namespace.size();
    }
}
