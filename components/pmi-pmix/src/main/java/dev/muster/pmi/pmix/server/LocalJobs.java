package dev.muster.pmi.pmix.server;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.loader.LibraryCandidates;
import dev.muster.pmi.pmix.loader.LibraryChoice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One job's place among those that have ranks on this node now, whether or not they use PMIx. */
public final class LocalJobs implements Neighbours {
    private static final Map<String, LocalJobs> JOBS = new HashMap<>();
    private static final BitSet NODE_RANKS = new BitSet();

    private final Node node;
    private final PmiHost host;
    private final LibraryChoice choice;
    private final List<Integer> nodeRanks = new ArrayList<>();
    private Runnable starter = () -> {};

    public LocalJobs(Node node, PmiHost host, LibraryChoice choice) {
        this.choice = choice;
        this.node = node;
        this.host = host;
    }

    @Override
    public List<Integer> join(Runnable starter) {
        this.starter = starter;
        int localRanks = host.namespace().map().ranksOn(host.node()).length;
        synchronized (JOBS) {
            JOBS.put(host.namespace().name(), this);
            for (int free = 0; nodeRanks.size() < localRanks; free++) {
                free = NODE_RANKS.nextClearBit(free);
                NODE_RANKS.set(free);
                nodeRanks.add(free);
            }
        }
        return List.copyOf(nodeRanks);
    }

    @Override
    public void start(String job, Runnable started) {
        LocalJobs other = find(job);
        if (other != null) {
            choice.made().ifPresent(other.choice::adopt);
        }
        if (other != null && !other.server().equals(server())) {
            // A fence over both needs one libpmix that counts all of the node's ranks.
            host.fail(new Refusal(
                    "the job uses " + server() + ", and cannot meet one on the same host that uses " + other.server(),
                    "Give both jobs the same " + Library.FILE.name() + " and " + Library.ISOLATE.name() + "."));
            return;
        }
        if (other != null) {
            other.starter.run();
        }
        started.run();
    }

    @Override
    public void followParent() {
        if (choice.made().isEmpty()) {
            Optional<OtherJobs.Parent> spawner = host.others().parent();
            LocalJobs parent =
                    spawner.isPresent() ? find(spawner.get().namespace().name()) : null;
            if (parent != null) {
                parent.choice.made().ifPresent(choice::adopt);
            }
        }
    }

    @Override
    public void leave() {
        synchronized (JOBS) {
            JOBS.remove(host.namespace().name(), this);
            for (int nodeRank : nodeRanks) {
                NODE_RANKS.clear(nodeRank);
            }
        }
    }

    private static @Nullable LocalJobs find(String job) {
        synchronized (JOBS) {
            return JOBS.get(job);
        }
    }

    /** Inside the daemon, all jobs that name no library share the first that is loaded. */
    private String server() {
        String file = choice.made().map(LibraryCandidates::first).orElse("the libpmix of its ranks");
        return node.get(Library.ISOLATE) ? file : (choice.isNamed() ? file : "the libpmix") + " inside the daemon";
    }
}
