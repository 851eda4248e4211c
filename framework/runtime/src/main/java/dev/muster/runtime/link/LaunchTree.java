package dev.muster.runtime.link;

import dev.muster.core.Node;
import dev.muster.plm.Target;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import java.util.ArrayList;
import java.util.List;

/**
 * Who starts whom among daemons that are started together: the routing tree over the head and them.
 *
 * @param targets their indices are consecutive
 */
public record LaunchTree(Routes routes, List<Target> targets) {
    public static LaunchTree of(Node node, Routed routed, List<Target> targets) {
        return new LaunchTree(routed.open(node, targets.size() + 1), targets);
    }

    public List<Target> children(int daemon) {
        List<Target> children = new ArrayList<>();
        for (int member : routes.children(member(daemon))) {
            children.add(targets.get(member - 1));
        }
        return children;
    }

    /** Returns the daemon and all below it. */
    public List<Target> subtree(int daemon) {
        List<Target> all = new ArrayList<>(List.of(targets.get(member(daemon) - 1)));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(children(all.get(i).index()));
        }
        return all;
    }

    private int member(int daemon) {
        return daemon == Router.HEAD ? 0 : daemon - targets.getFirst().index() + 1;
    }
}
