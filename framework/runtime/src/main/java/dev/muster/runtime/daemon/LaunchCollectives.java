package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.OperationFacts;
import dev.muster.mca.Selector;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.Team;
import dev.muster.runtime.protocol.LaunchChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One launch's collectives on one daemon. The routing tree may change in the middle of an operation, so each set of members has
 * a tree of its own. Its root is the head, the one daemon that a job cannot outlive and that every node can reach.
 */
final class LaunchCollectives {
    /** A tag is the members, this, and the component's name and step. */
    private static final String AFTER_MEMBERS = " " + Grpcomm.FRAMEWORK + ".";

    private record Key(String component, Ranges team) {}

    private final Node node;
    private final Selector selector;
    private final LaunchChannel channel;
    private final IntFunction<Routes> treeOver;
    private final Map<Key, Collectives> open = new LinkedHashMap<>();
    private @Nullable GrpcommChoice choice;

    LaunchCollectives(Node node, Selector selector, LaunchChannel channel, IntFunction<Routes> treeOver) {
        this.node = node;
        this.selector = selector;
        this.channel = channel;
        this.treeOver = treeOver;
    }

    /** Loads a component that the user forces, or refuses. A choice among built-in ones can wait for the first operation. */
    void checkChoice() {
        if (!GrpcommChoice.isAmongBuiltIn(selector)
                || node.log(Grpcomm.FRAMEWORK).isInfoEnabled()) {
            GrpcommChoice _ = choice();
        }
    }

    private GrpcommChoice choice() {
        if (choice == null) {
            choice = new GrpcommChoice(node, selector);
        }
        return choice;
    }

    /** A message has come that no component listens for yet. The head relays for operations in which it has no rank. */
    void unheard(String tag) {
        int end = tag.indexOf(AFTER_MEMBERS);
        if (end > 0 && channel.self() == Router.HEAD) {
            String name = tag.substring(end + AFTER_MEMBERS.length()).split("\\.", 2)[0];
            Collectives _ = among(choice().orFirst(name), parse(tag.substring(0, end)));
        }
    }

    private static Ranges parse(String text) {
        List<Integer> members = new ArrayList<>();
        for (String range : text.split(",", -1)) {
            String[] ends = range.split("-", -1);
            for (int member = Integer.parseInt(ends[0]); member <= Integer.parseInt(ends[ends.length - 1]); member++) {
                members.add(member);
            }
        }
        return Ranges.of(members);
    }

    void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done) {
        run(group, false, contribution, done);
    }

    void barrier(Group group, Runnable done) {
        run(group, true, Bytes.EMPTY, _ -> done.run());
    }

    /** Logs who has contributed to the operations under way here, and who is awaited. */
    void logProgress() {
        open.forEach((key, collectives) -> collectives
                .progress()
                .forEach(progress -> node.log(Grpcomm.FRAMEWORK).info("{}: {}", key.component, progress)));
    }

    private void run(Group group, boolean barrier, Bytes contribution, Consumer<List<Bytes>> done) {
        Ranges members = group.members();
        OperationFacts facts =
                barrier ? OperationFacts.barrier(members.size()) : OperationFacts.allgather(members.size());
        String name = choice().pick(channel.reachesAnyPeer() ? facts : facts.withoutDirectLinks());
        Ranges team = members.union(Ranges.of(Router.HEAD));
        Ranges inTeam = Ranges.below(team.size()).slice(team.size() - members.size(), team.size());
        among(name, team).allgather(new Group(group.name(), inTeam), contribution, done);
    }

    private Collectives among(String name, Ranges team) {
        return open.computeIfAbsent(
                new Key(name, team),
                _ -> choice().component(name)
                        .open(node, new Team(channel, team + " ", team, treeOver.apply(team.size()))));
    }
}
