package dev.muster.pmi.pmix;

import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.relay.Greeting;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.ServedJob;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops libpmix from waiting for this node's lost ranks, so that their fences reach the host and can fail. libpmix counts a
 * rank out of waiting fences, and of later ones over the whole job, only when a connection of its ends unfinalized: one that
 * has none gets a stand-in. Later fences that list it need it deregistered, which must come after that.
 */
final class LocalLosses implements Relay.Watcher {
    private final Supplier<Relay> relay;
    private final Supplier<ServedJob> job;
    private final Set<Integer> untold = new TreeSet<>();
    private final Set<Integer> closing = new HashSet<>();
    private @Nullable Greeting model;

    LocalLosses(Supplier<Relay> relay, Supplier<ServedJob> job) {
        this.relay = relay;
        this.job = job;
    }

    void add(int rank) {
        untold.add(rank);
        tell();
    }

    @Override
    public String serverVersion() {
        return job.get().library().version().toString();
    }

    @Override
    public void opened(Greeting greeting) {
        if (greeting.rank() != Greeting.NO_RANK) {
            model = greeting;
            tell();
        }
    }

    @Override
    public void leaving(int rank) {
        job.get().requests().disconnected(rank);
    }

    @Override
    public void closed(int rank) {
        if (closing.remove(rank)) {
            job.get().forget(rank);
            relay.get().failGroupsThatNeed(new Proc(job.get().host().namespace().name(), rank));
        }
    }

    /** Until some rank has connected, nothing waits. */
    private void tell() {
        Greeting known = model;
        if (known == null) {
            return;
        }
        for (int rank : untold) {
            closing.add(rank);
            if (relay.get().hangUp(rank)) {
                continue;
            }
            if (job.get().requests().hasVanished(rank)) {
                closed(rank);
            } else {
                relay.get().standIn(rank, known);
            }
        }
        untold.clear();
    }
}
