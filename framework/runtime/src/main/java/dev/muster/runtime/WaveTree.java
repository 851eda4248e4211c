package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.plm.Target;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Router;
import java.util.ArrayList;
import java.util.List;

/** Who starts whom among daemons that are started together: the routing tree over the head and them. */
record WaveTree(Routes routes, List<Target> wave) {
    static WaveTree of(Node node, Routed routed, List<Target> wave) {
        return new WaveTree(routed.open(node, wave.size() + 1), wave);
    }

    List<Target> children(int daemon) {
        List<Target> children = new ArrayList<>();
        for (int member : routes.children(member(daemon))) {
            children.add(wave.get(member - 1));
        }
        return children;
    }

    /** Returns the daemon and all below it. */
    List<Target> subtree(int daemon) {
        List<Target> all = new ArrayList<>(List.of(wave.get(member(daemon) - 1)));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(children(all.get(i).index()));
        }
        return all;
    }

    private int member(int daemon) {
        return daemon == Router.HEAD ? 0 : daemon - wave.getFirst().index() + 1;
    }
}
