package dev.muster.runtime.fleet;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Settings;
import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.routed.Routed;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.link.FallbackPlm;
import dev.muster.runtime.link.Links;
import dev.muster.runtime.link.Starters;
import dev.muster.runtime.protocol.Briefing;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses and opens the oob, plm and routed components of a fleet. A run that stays on this machine needs none of them. */
final class FleetComponents {
    private final Node node;
    private final Daemon head;
    private final DaemonTable table;
    private final Installation installation;
    private final Consumer<String> log;
    private final Links.Owner news;
    private final Consumer<Links> whenOpened;
    private final Bytes secret;
    private @Nullable Links links;
    private @Nullable Plm plm;
    private @Nullable Routed routed;

    /** {@code news} gets what the daemons report, and {@code whenOpened} the links before any daemon is started. */
    FleetComponents(
            Daemon head,
            DaemonTable table,
            Installation installation,
            Consumer<String> log,
            Links.Owner news,
            Consumer<Links> whenOpened) {
        this.node = head.node();
        this.head = head;
        this.table = table;
        this.installation = installation;
        this.log = log;
        this.news = news;
        this.whenOpened = whenOpened;
        secret = node.random(Briefing.SECRET_BYTES);
    }

    /** It is picked after the oob, if the run needs one, since a routed component may decline because of that. */
    Routed routed() {
        if (routed == null) {
            head.selector().tryOut(Frameworks.ROUTED, component -> component.open(node, table.size()));
            routed = head.pin(Frameworks.ROUTED, chosen -> chosen);
            head.useRouted(routed);
        }
        return routed;
    }

    /** Opens the oob and the plm at the first call, or refuses. */
    Links links() {
        if (links == null) {
            Links opened = head.pin(
                    Frameworks.OOB,
                    oob -> new Links(
                            node,
                            head.selector(),
                            head.router(),
                            oob,
                            secret,
                            events -> Starters.open(requireNonNull(plm), node, installation, events),
                            news));
            links = opened;
            whenOpened.accept(opened);
        }
        Links opened = links;
        if (plm == null) {
            requireLauncher();
            head.pin(Frameworks.PLM, chosen -> {
                plm = chosen.fallsBack() ? FallbackPlm.warningOnce(chosen, head.selector(), log) : chosen;
                return opened.starter();
            });
        }
        return opened;
    }

    /** Those who leave launchers out mean to keep a job on this machine, so the reasons of the remaining ones would not help. */
    private void requireLauncher() {
        Settings settings = head.selector().settings();
        String choice = settings.get(Frameworks.PLM.selection());
        try {
            if (choice.startsWith("^")) {
                var _ = head.selector().first(Frameworks.PLM);
            }
        } catch (Refusal e) {
            throw new Refusal(
                    "the job needs another host, but plm is '" + choice + "' (from " + settings.source(Plm.FRAMEWORK)
                            + "), which leaves no way to start a daemon there",
                    "Name only this machine, or take that setting out.");
        }
    }

    Briefing briefing(List<Target> tree) {
        return new Briefing(
                installation,
                secret,
                head.selector().settings(),
                Router.HEAD,
                links().transport().contact(),
                tree,
                table.offerInput());
    }
}
