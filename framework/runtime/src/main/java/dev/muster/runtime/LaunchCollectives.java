package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.routed.shared.Team;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One launch's collectives on one daemon. A component is opened when an operation picks it, or a message names it. */
final class LaunchCollectives {
    private static final String TAG_PREFIX = Grpcomm.FRAMEWORK + ".";

    private final Daemon daemon;
    private final Node node;
    private final Algorithms algorithms;
    private final Channel channel;
    private final boolean resilient;
    private final Map<String, Collectives> open = new TreeMap<>();

    LaunchCollectives(Daemon daemon, Node node, Algorithms algorithms, Channel channel, boolean resilient) {
        this.daemon = daemon;
        this.node = node;
        this.algorithms = algorithms;
        this.channel = channel;
        this.resilient = resilient;
    }

    /** A message waits that has this tag, within the launch, and no receiver. */
    void unheard(String tag) {
        if (tag.startsWith(TAG_PREFIX)) {
            overAllDaemons(
                    algorithms.orFirst(tag.substring(TAG_PREFIX.length(), tag.indexOf('.', TAG_PREFIX.length()))));
        }
    }

    void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done) {
        run(group, false, contribution, done);
    }

    void barrier(Group group, Runnable done) {
        run(group, true, Bytes.EMPTY, _ -> done.run());
    }

    /** Logs who has contributed to the operations under way here, and who is awaited. */
    void logProgress() {
        open.forEach((name, collectives) -> collectives
                .progress()
                .forEach(progress -> node.log(Grpcomm.FRAMEWORK).info("{}: {}", name, progress)));
    }

    private void run(Group group, boolean barrier, Bytes contribution, Consumer<List<Bytes>> done) {
        String name = algorithms.pick(group.members().size(), channel.reachesAnyPeer(), barrier);
        if (resilient) {
            Group renumbered =
                    new Group(group.name(), Ranges.below(group.members().size()));
            amongMembers(name, group.members()).allgather(renumbered, contribution, done);
        } else {
            overAllDaemons(name).allgather(group, contribution, done);
        }
    }

    private Collectives overAllDaemons(String name) {
        return open.computeIfAbsent(name, _ -> algorithms.component(name).open(node, channel));
    }

    /** The run's tree may change in the middle of an operation, so the members have one of their own. */
    private Collectives amongMembers(String name, Ranges members) {
        return open.computeIfAbsent(
                name + " among " + members,
                _ -> algorithms
                        .component(name)
                        .open(node, new Team(channel, members + " ", members, daemon.treeOver(members.size()))));
    }
}
