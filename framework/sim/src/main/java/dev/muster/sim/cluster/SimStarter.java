package dev.muster.sim.cluster;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.runtime.daemon.RemoteDaemon;
import dev.muster.runtime.protocol.Briefing;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One process's logins on other hosts, each of which runs a real daemon. */
final class SimStarter implements Starter {
    private static final long CLOSE_LIMIT_NS = 5_000_000_000L;

    private final SimNode node;
    private final SimCluster cluster;
    private final Listener listener;

    /** Those whose command runs, by the daemon's index. */
    private final Map<Integer, Login> logins = new TreeMap<>();

    private long busyUntilNs;
    private boolean closing;
    private @Nullable Runnable closed;

    SimStarter(SimNode node, Listener listener) {
        this.node = node;
        this.cluster = node.cluster;
        this.listener = listener;
        node.atExit(_ -> logins.values().forEach(Login::endInput));
    }

    @Override
    public boolean startsAlongTree() {
        return true;
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        for (Target target : targets) {
            busyUntilNs = Math.max(busyUntilNs, node.nowNs())
                    + cluster.model.commandNs()
                    + cluster.model.costNs(briefing.length(), false);
            node.at(busyUntilNs, () -> logIn(target, briefing));
        }
    }

    private void logIn(Target target, Bytes briefing) {
        if (closing) {
            return;
        }
        Login login = new Login(target);
        logins.put(target.index(), login);
        listener.attempting(target.index(), "simulated login to " + target.host());
        cluster.time.after(
                cluster.model.startNs(),
                () -> cluster.whenLinked(
                        node,
                        target.host(),
                        () -> login.runDaemon(Briefing.read(briefing.slice(Integer.BYTES), SimCluster.VERSION))));
    }

    private final class Login {
        private final Target target;
        private @Nullable SimPipe input;
        private boolean inputEnded;

        Login(Target target) {
            this.target = target;
        }

        void runDaemon(Briefing briefing) {
            int index = target.index();
            SimNode daemon = cluster.newProcess(target.host(), index, briefing.settings());
            daemon.launcher = node;
            SimPipe stdin = SimPipe.toDaemon(daemon);
            input = stdin;
            if (inputEnded) {
                stdin.closeOutput();
            }
            tell(() -> listener.greetedWithoutStream(index));
            daemon.atExit(how -> tell(() -> ended(index, how)));
            daemon.dropLogin = () -> {
                // A daemon needs its login until it is wired, and always if its link rides on it or the head started
                // it.
                if (!daemon.hasRunRanks || node.index == 0 || !node.get(SimOob.ANY_PEER)) {
                    daemon.strike();
                }
                endInput();
                tell(() -> ended(index, "the simulated login ended with status 255"));
                if (!node.get(SimOob.ANY_PEER)) {
                    node.resetConnection(daemon);
                }
            };
            try {
                RemoteDaemon _ = new RemoteDaemon(
                        daemon,
                        new Selector(cluster.catalog, briefing.settings(), daemon),
                        briefing,
                        stdin,
                        "",
                        why -> daemon.exit(why.orElse("the daemon ended")));
            } catch (Refusal e) {
                daemon.exit(e.getMessage());
            }
        }

        void endInput() {
            carry(() -> {
                inputEnded = true;
                if (input != null) {
                    input.closeOutput();
                }
            });
        }

        private void tell(Runnable news) {
            carry(() -> {
                if (node.isAlive() && equals(logins.get(target.index()))) {
                    news.run();
                }
            });
        }

        private void carry(Runnable delivery) {
            cluster.time.after(cluster.model.latencyNs(), () -> cluster.whenLinked(node, target.host(), delivery));
        }
    }

    private void ended(int index, String how) {
        logins.remove(index);
        if (!closing) {
            listener.ended(index, how);
        } else if (logins.isEmpty()) {
            reportClosed();
        }
    }

    @Override
    public String abandon(int index) {
        Login login = logins.remove(index);
        if (login != null) {
            login.endInput();
        }
        return "";
    }

    @Override
    public void close(Runnable callback) {
        closing = true;
        closed = callback;
        logins.values().forEach(Login::endInput);
        node.afterNs(logins.isEmpty() ? 0 : CLOSE_LIMIT_NS, this::reportClosed);
    }

    private void reportClosed() {
        Runnable callback = closed;
        closed = null;
        if (callback != null) {
            callback.run();
        }
    }
}
