package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.mca.Settings;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.routed.shared.Router;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A daemon's ties to the others: its transport, and the daemons that it starts, whose news it passes up. */
final class Links implements Transport.Listener, Starter.Listener {
    /** Where news of daemons goes: to the daemon that started this one, or on the head to the fleet. */
    interface Upstream {
        void report(String tag, Bytes news);

        /** Returns whether the loss of this peer cuts this daemon off, which it then deals with. */
        boolean cutOffBy(int peer, String reason, boolean silent);
    }

    /** The connection usually breaks just before the command that ran the daemon ends and says why. */
    private static final Duration WAIT_FOR_LAST_WORDS = Duration.ofMillis(300);

    /** Without a stream to the daemon they pass through a scheduler's own daemons. */
    private static final Duration WAIT_FOR_RELAYED_WORDS = Duration.ofSeconds(2);

    private static final class Attempt {
        final Duration limit;
        String command = "";
        boolean greeted;
        Loop.@Nullable Timer deadline;

        Attempt(Duration limit) {
            this.limit = limit;
        }
    }

    private final Node node;
    private final Router router;
    private final Upstream upstream;
    private final Transport transport;
    private final Pulse pulse;
    private final boolean resilient;
    private final Supplier<Starter> opensStarter;
    private final Map<Integer, Attempt> attempts = new HashMap<>();
    private final Set<Integer> started = new HashSet<>();
    private final Set<Integer> givenUp = new HashSet<>();
    private @Nullable Starter starter;
    private boolean closing;

    Links(
            Daemon daemon,
            Oob oob,
            Bytes secret,
            boolean resilient,
            Supplier<Plm> plm,
            List<String> command,
            Upstream upstream) {
        this.node = daemon.node();
        this.router = daemon.router();
        this.resilient = resilient;
        this.upstream = upstream;
        this.opensStarter = () -> plm.get().open(node, command, this);
        this.transport = oob.open(node, secret, this);
        this.pulse = new Pulse(daemon, this::fellSilent);
        router.useTransport(transport);
        // With no other links than those to the head, there is no relay to lose.
        if (resilient && transport.reachesAnyPeer()) {
            router.outliveRelays();
        }
        for (String tag : List.of(Tags.DAEMON_UP, Tags.DAEMON_FAILED, Tags.DAEMON_LOST, Tags.DAEMON_LOG)) {
            router.listen(tag, (child, news) -> relay(child, tag, news.rest()));
        }
    }

    Transport transport() {
        return transport;
    }

    Starter starter() {
        if (starter == null) {
            starter = opensStarter.get();
        }
        return starter;
    }

    /** Shows the daemon that started this one that it lives, and expects the same of it. */
    void watchLauncher(int launcher) {
        pulse.watchLauncher(launcher);
    }

    void suspendHeartbeats(boolean suspended) {
        pulse.suspend(suspended);
    }

    /** Has done with a daemon that this one started, which ends if it still can. */
    void abandon(int index) {
        pulse.forget(index);
        router.sendToNeighbour(index, Tags.DISMISS, Bytes.EMPTY);
        String _ = starter().abandon(index);
    }

    /** A limit of zero is none. */
    void start(List<Target> targets, Briefing briefing, Duration limit) {
        // First, so that a refusal from here on counts as a failed start and not as a loss.
        for (Target target : targets) {
            attempts.put(target.index(), new Attempt(limit));
        }
        if (!transport.reachesAnyPeer() && !starter().hasStreams()) {
            Settings chosen = briefing.settings();
            throw new Refusal(
                    "oob " + chosen.get(Frameworks.OOB.selection()) + " needs a stream to each daemon, which plm "
                            + chosen.get(Frameworks.PLM.selection()) + " does not have",
                    "Use --mca oob tcp, or --mca plm ssh.");
        }
        starter().start(targets, briefing.encode());
    }

    /** Falls silent, and ends the daemons that this one started. */
    void close(Runnable closed) {
        closing = true;
        pulse.close();
        List.copyOf(attempts.keySet()).forEach(this::endAttempt);
        transport.close();
        if (starter == null) {
            closed.run();
        } else {
            starter.close(closed);
        }
    }

    private void relay(int child, String tag, Bytes news) {
        // A child's first word is always that it is up.
        if (endAttempt(child) != null) {
            started.add(child);
            pulse.watchStarted(child);
        }
        if (started.contains(child) && !closing) {
            upstream.report(tag, news);
        }
    }

    private @Nullable Attempt endAttempt(int index) {
        Attempt attempt = attempts.remove(index);
        if (attempt != null && attempt.deadline != null) {
            attempt.deadline.cancel();
        }
        return attempt;
    }

    private void report(String tag, int index, Trouble trouble) {
        pulse.forget(index);
        if (!closing) {
            upstream.report(
                    tag,
                    trouble.write(new WireWriter().number(index).number(router.self()))
                            .toBytes());
        }
    }

    /** From here on any daemon may be a neighbour, even one that this daemon failed to start and the head did. */
    void wiredUp() {
        if (!resilient) {
            givenUp.forEach(router::meetAgain);
            givenUp.clear();
        }
    }

    @Override
    public void attempting(int index, String command) {
        Attempt attempt = attempts.get(index);
        if (attempt != null) {
            attempt.command = "The command was: " + command + "\n";
            if (attempt.limit.isPositive()) {
                attempt.deadline = node.loop().after(attempt.limit, () -> timedOut(index, attempt));
            }
        }
    }

    private void timedOut(int index, Attempt attempt) {
        String late = "No daemon reported in time (--mca plm_base_timeout SECONDS)"
                + starter().abandon(index);
        Trouble trouble = Trouble.ofCommand(attempt.command + late);
        if (attempt.greeted && trouble.remedy().isEmpty()) {
            Trouble silence = Trouble.ofReason(transport.explainSilence());
            trouble = new Trouble(
                    "The login worked and the daemon runs, but " + silence.detail() + "\n" + trouble.detail(),
                    silence.remedyOr("Give it more time."));
        }
        giveUp(index, trouble);
    }

    private void giveUp(int index, Trouble trouble) {
        endAttempt(index);
        givenUp.add(index);
        report(Tags.DAEMON_FAILED, index, trouble);
    }

    private void fellSilent(int index, String reason) {
        if (!upstream.cutOffBy(index, reason, true)) {
            report(Tags.DAEMON_LOST, index, Trouble.ofCommand(reason + starter().abandon(index)));
        }
    }

    @Override
    public void greetedWithoutStream(int index) {
        Attempt attempt = attempts.get(index);
        if (attempt != null) {
            attempt.greeted = true;
        }
    }

    @Override
    public void greeted(int index, Conduit stream) {
        greetedWithoutStream(index);
        if (closing || !transport.adopt(ProcessName.daemon(index), stream)) {
            stream.onReadable(stream::read);
        }
    }

    @Override
    public void logged(String line) {
        upstream.report(Tags.DAEMON_LOG, Bytes.utf8(line));
    }

    @Override
    public void ended(int index, String how) {
        Attempt attempt = attempts.get(index);
        if (attempt != null) {
            giveUp(index, Trouble.ofCommand(attempt.command + how));
        } else {
            report(Tags.DAEMON_LOST, index, Trouble.ofCommand(how));
        }
    }

    @Override
    public void received(ProcessName peer, Bytes frame) {
        pulse.heard(peer.rank());
        router.received(peer.rank(), frame);
    }

    @Override
    public void lost(ProcessName peer, String reason) {
        int index = peer.rank();
        if (closing
                || attempts.containsKey(index)
                || givenUp.contains(index)
                || upstream.cutOffBy(index, reason, false)) {
            return;
        }
        Duration wait = !started.contains(index)
                ? Duration.ZERO
                : starter().hasStreams() ? WAIT_FOR_LAST_WORDS : WAIT_FOR_RELAYED_WORDS;
        node.loop().after(wait, () -> report(Tags.DAEMON_LOST, index, Trouble.ofReason(reason)));
    }
}
