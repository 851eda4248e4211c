package dev.muster.runtime.link;

import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.mca.Settings;
import dev.muster.oob.Transport;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.runtime.protocol.DaemonMessages.StepsSignalled;
import dev.muster.runtime.protocol.DaemonMessages.StepsWatched;
import dev.muster.runtime.protocol.Diagnosis;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The commands by which one daemon starts others, from each attempt until the command ends. */
final class Logins implements Starter.Listener {
    /** What becomes of them. */
    interface Listener {
        void notStarted(int daemon, Diagnosis why);

        /** The command of a daemon that was up has ended. */
        void loginEnded(int daemon, Diagnosis how);

        void logged(String line);

        /** Takes what the launcher knows of the scheduler's signals. */
        void aboutSteps(Record news);
    }

    private static final class Attempt {
        final Duration limit;
        String command = "";
        boolean greeted;
        Loop.Timer deadline = Loop.Timer.NONE;

        Attempt(Duration limit) {
            this.limit = limit;
        }
    }

    private final Node node;
    private final Transport transport;
    private final Function<Starter.Listener, Starter> opensStarter;
    private final Listener listener;
    private final Map<Integer, Attempt> attempts = new HashMap<>();
    private final Set<Integer> running = new HashSet<>();
    private @Nullable Starter starter;
    private boolean closing;

    Logins(Node node, Transport transport, Function<Starter.Listener, Starter> opensStarter, Listener listener) {
        this.node = node;
        this.transport = transport;
        this.opensStarter = opensStarter;
        this.listener = listener;
    }

    Starter starter() {
        if (starter == null) {
            starter = opensStarter.apply(this);
        }
        return starter;
    }

    /** A limit of zero is none. */
    void start(List<Target> targets, Briefing briefing, Duration limit) {
        // First, so that a refusal from here on counts as a failed start and not as a loss.
        for (Target target : targets) {
            attempts.put(target.index(), new Attempt(limit));
        }
        if (!transport.reachesAnyPeer() && starter() instanceof FallbackStarter either) {
            either.needStreams();
        }
        if (!transport.reachesAnyPeer() && !starter().hasStreams()) {
            Settings chosen = briefing.settings();
            throw new Refusal(
                    "oob " + chosen.get(Frameworks.OOB.selection()) + " needs a stream to each daemon, which plm "
                            + chosen.get(Frameworks.PLM.selection()) + " does not have",
                    "Use --mca oob tcp, or a launcher that carries each daemon's standard input and output.");
        }
        if (starter().hearsSignals()) {
            listener.aboutSteps(new StepsWatched());
        }
        starter().start(targets, briefing.encode());
    }

    boolean isStarting(int daemon) {
        return attempts.containsKey(daemon);
    }

    /** Whether the daemon came up through a command of this one's that has not ended. */
    boolean isRunning(int daemon) {
        return running.contains(daemon);
    }

    /** Returns whether the daemon was awaited. */
    boolean cameUp(int daemon) {
        if (endAttempt(daemon) == null) {
            return false;
        }
        starter().cameUp(daemon);
        return running.add(daemon);
    }

    /** Ends the daemon's command, if it runs, and returns what that has said. */
    String abandon(int daemon) {
        return running.remove(daemon) ? starter().abandon(daemon) : "";
    }

    /** No more is reported of the daemons that are starting. */
    void stopStarting() {
        closing = true;
        List.copyOf(attempts.keySet()).forEach(this::endAttempt);
    }

    void close(Runnable closed) {
        if (starter == null) {
            closed.run();
        } else {
            starter.close(closed);
        }
    }

    private @Nullable Attempt endAttempt(int daemon) {
        Attempt attempt = attempts.remove(daemon);
        if (attempt != null) {
            attempt.deadline.cancel();
        }
        return attempt;
    }

    @Override
    public void attempting(int index, String command) {
        Attempt attempt = attempts.get(index);
        if (attempt != null) {
            attempt.command = "The command was: " + command + "\n";
            // A starter that is still sending Muster there starts the time again.
            attempt.deadline.cancel();
            if (attempt.limit.isPositive()) {
                attempt.deadline = node.loop().after(attempt.limit, () -> timedOut(index, attempt));
            }
        }
    }

    private void timedOut(int index, Attempt attempt) {
        String late = "No daemon reported in time (--mca plm_base_timeout SECONDS)"
                + starter().abandon(index);
        Diagnosis why = Diagnosis.ofCommand(attempt.command + late);
        if (attempt.greeted && why.remedy().isEmpty()) {
            Diagnosis silence = Diagnosis.ofReason(transport.explainSilence());
            why = new Diagnosis(
                    "The daemon runs, but " + silence.detail() + "\n" + why.detail(),
                    silence.remedyOr("Give it more time."));
        }
        endAttempt(index);
        listener.notStarted(index, why);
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
        listener.logged(line);
    }

    @Override
    public void signalled(int number) {
        listener.aboutSteps(new StepsSignalled(number));
    }

    @Override
    public void ended(int index, String how) {
        Attempt attempt = endAttempt(index);
        if (attempt != null) {
            listener.notStarted(index, Diagnosis.ofCommand(attempt.command + how));
        } else if (running.remove(index)) {
            listener.loginEnded(index, Diagnosis.ofCommand(how));
        }
    }
}
