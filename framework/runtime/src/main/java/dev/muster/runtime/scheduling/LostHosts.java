package dev.muster.runtime.scheduling;

import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NodeRange;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Decides which of the hosts that were lost earlier get another try, in one placing of a job with {@code --nnodes}. */
final class LostHosts {
    private final NodeRange nodes;
    private final Predicate<Destination> isLost;
    private final List<Destination> listed;
    private final List<Destination> lost;
    private boolean late;

    /** {@code isLost} says whether a host has had a daemon, or failed to start one, and has none now. */
    LostHosts(NodeRange nodes, List<Destination> listed, Predicate<Destination> isLost) {
        this.nodes = nodes;
        this.isLost = isLost;
        this.listed = listed;
        lost = listed.stream().filter(isLost).toList();
    }

    boolean anyIsDown() {
        return lost.stream().anyMatch(isLost);
    }

    /** From now on the job does without those that are not up, if it can. */
    void stopWaiting() {
        late = true;
    }

    /**
     * Returns the hosts to pass over at first. A silent host is tried only if the job would else be short of hosts.
     *
     * @param doubtful the silent hosts and the unreachable ones
     * @param unreachable those that have failed to start a daemon for this placing
     */
    Set<String> toAvoid(Set<String> doubtful, Set<String> unreachable) {
        long others =
                listed.stream().filter(host -> !doubtful.contains(host.name())).count();
        Set<String> avoided = new HashSet<>(others >= nodes.most() ? doubtful : unreachable);
        if (late) {
            lost.stream().filter(isLost).forEach(host -> avoided.add(host.name()));
        }
        return avoided;
    }
}
