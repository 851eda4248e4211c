package dev.muster.runtime.fleet;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.plm.Target;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.link.LaunchTree;
import dev.muster.runtime.link.Links;
import dev.muster.runtime.protocol.DaemonMessages.DaemonLost;
import dev.muster.runtime.protocol.DaemonMessages.Dismiss;
import dev.muster.runtime.protocol.DaemonMessages.DismissStarted;
import dev.muster.runtime.protocol.DaemonMessages.LeaseRequest;
import dev.muster.runtime.protocol.Diagnosis;
import dev.muster.runtime.protocol.NeighbourMessenger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;

/**
 * Decides when a daemon counts as lost. Its ranks may then be started elsewhere, so another daemon's word is not enough. The
 * head tells it to end, and waits until its own link to it breaks, or until nobody renews its lease and that has run out.
 */
final class LossDetector {
    private final DaemonTable table;
    private final Links links;
    private final Router router;
    private final NeighbourMessenger neighbours;
    private final BiConsumer<List<DaemonEntry>, Failure> lost;

    /** {@code lost} gets a daemon, followed by those that cannot go on without it. */
    LossDetector(DaemonTable table, Links links, Router router, BiConsumer<List<DaemonEntry>, Failure> lost) {
        this.table = table;
        this.links = links;
        this.router = router;
        this.neighbours = new NeighbourMessenger(router);
        this.lost = lost;
        neighbours.listen(LeaseRequest.class, (from, request) -> {
            DaemonEntry daemon = table.get(from);
            if (daemon.staysUp()) {
                links.noteBeat(from, request.beat());
                takeOverLease(daemon);
            } else {
                neighbours.send(from, new Dismiss());
            }
        });
    }

    /** Returns the daemon and those that are started through it. */
    static List<DaemonEntry> subtree(DaemonTable table, DaemonEntry top) {
        LaunchTree tree = top.branch.tree();
        List<DaemonEntry> all = new ArrayList<>(List.of(top));
        for (Target target : tree == null ? List.<Target>of() : tree.subtree(top.index())) {
            DaemonEntry below = table.get(target.index());
            // One that its launcher could not start has left the branch.
            if (target.index() != top.index() && !below.lost && below.branch.tree() != null) {
                all.add(below);
            }
        }
        return all;
    }

    void accused(DaemonLost news) {
        DaemonEntry daemon = table.get(news.daemon());
        int witness = news.witness();
        boolean grantor = daemon.leaseGrantors.remove(witness);
        if (daemon.lost || !(grantor || table.get(witness).staysUp())) {
            return;
        }
        if (daemon.lossReports.isEmpty() || (daemon.report != null && witness == daemon.report.launcher())) {
            daemon.lossReports.putIfAbsent(witness, news.why());
        }
        daemon.silent |= news.silent();
        boolean ended = news.silent() ? grantor && daemon.leaseGrantors.isEmpty() : witness == Router.HEAD;
        if (ended || (grantor && !outlivesLauncher(daemon))) {
            declareLost(daemon);
            return;
        }
        if (!news.silent() && outlivesLauncher(daemon)) {
            takeOverLease(daemon);
        }
        if (daemon.dismissal == null) {
            daemon.dismissal = "";
            sendDismissal(daemon);
        }
    }

    void dismiss(DaemonEntry daemon, String why) {
        if (daemon.staysUp()) {
            daemon.dismissal = why;
            sendDismissal(daemon);
        }
    }

    /** Does nothing for a daemon that is to stay, or that cannot be reached until it is wired up. */
    void sendDismissal(DaemonEntry daemon) {
        if (daemon.dismissal != null && daemon.wired) {
            // Either way may be the one that is broken.
            TypedMessenger messenger = new TypedMessenger(router);
            messenger.send(daemon.index(), new Dismiss());
            messenger.sendDirect(daemon.index(), new Dismiss());
            // Both may be, while its launcher reaches it and would renew its lease for ever.
            for (int grantor : daemon.leaseGrantors) {
                if (grantor != Router.HEAD) {
                    messenger.send(grantor, new DismissStarted(daemon.index()));
                }
            }
        }
    }

    private boolean outlivesLauncher(DaemonEntry daemon) {
        return daemon.wired && links.outlivesLaunchers();
    }

    private void takeOverLease(DaemonEntry daemon) {
        daemon.leaseGrantors.add(Router.HEAD);
        links.takeOverLease(daemon.index());
    }

    private void declareLost(DaemonEntry daemon) {
        List<DaemonEntry> subtree = subtree(table, daemon);
        if (outlivesLauncher(daemon)) {
            for (DaemonEntry below : subtree) {
                if (below.leaseGrantors.remove(daemon.index())) {
                    takeOverLease(below);
                }
            }
            subtree = List.of(daemon);
        }
        lost.accept(subtree, describe(daemon));
    }

    private Failure describe(DaemonEntry daemon) {
        String remedy = links.starter()
                .remedyForLoss(daemon.index())
                .orElse("Check that the host is up, and what ended the daemon there.");
        StringJoiner detail = new StringJoiner("\n");
        if (daemon.dismissal != null && !daemon.dismissal.isEmpty()) {
            detail.add(daemon.dismissal);
        }
        for (Map.Entry<Integer, Diagnosis> report : daemon.lossReports.entrySet()) {
            detail.add("Seen from " + table.hostOf(report.getKey()) + ": "
                    + report.getValue().detail());
            remedy = report.getValue().remedyOr(remedy);
        }
        return new Failure(
                Failure.Kind.DAEMON_LOST,
                Refusal.EXIT_STATUS,
                Ranges.NONE,
                daemon.target.host(),
                "the daemon was lost\n" + remedy,
                detail.toString());
    }
}
