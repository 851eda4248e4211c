package dev.muster.sim;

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
    private final World world;
    private final Listener listener;

    /** The standard input of each daemon whose command runs. */
    private final Map<Integer, QuietPipe> inputs = new TreeMap<>();

    private long busyUntilNs;
    private boolean closing;
    private @Nullable Runnable closed;

    SimStarter(SimNode node, Listener listener) {
        this.node = node;
        this.world = node.world;
        this.listener = listener;
        node.atExit(_ -> inputs.values().forEach(this::endInput));
    }

    @Override
    public boolean startsAlongTree() {
        return true;
    }

    @Override
    public void start(List<Target> targets, Bytes briefing) {
        for (Target target : targets) {
            busyUntilNs = Math.max(busyUntilNs, node.nowNs())
                    + world.model.commandNs()
                    + world.model.costNs(briefing.length(), false);
            node.at(busyUntilNs, () -> logIn(target, briefing));
        }
    }

    private void logIn(Target target, Bytes briefing) {
        if (closing) {
            return;
        }
        QuietPipe input = new QuietPipe();
        inputs.put(target.index(), input);
        listener.attempting(target.index(), "simulated login to " + target.host());
        world.time.after(world.model.startNs(), () -> {
            if (!world.isDown(target.host())) {
                runDaemon(target, Briefing.read(briefing.slice(Integer.BYTES), World.VERSION), input);
            }
        });
    }

    private void runDaemon(Target target, Briefing briefing, QuietPipe input) {
        int index = target.index();
        SimNode daemon = world.newProcess(target.host(), index, briefing.settings());
        tell(index, input, () -> listener.greetedWithoutStream(index));
        daemon.atExit(how -> tell(index, input, () -> ended(index, how)));
        input.readBy(daemon);
        try {
            RemoteDaemon _ = new RemoteDaemon(
                    daemon,
                    new Selector(world.catalog, briefing.settings(), daemon),
                    briefing,
                    input,
                    why -> daemon.exit(why.orElse("the daemon ended")));
        } catch (Refusal e) {
            daemon.exit(e.getMessage());
        }
    }

    private void tell(int index, QuietPipe input, Runnable news) {
        node.afterNs(world.model.latencyNs(), () -> {
            if (input.equals(inputs.get(index))) {
                news.run();
            }
        });
    }

    private void ended(int index, String how) {
        inputs.remove(index);
        if (!closing) {
            listener.ended(index, how);
        } else if (inputs.isEmpty()) {
            reportClosed();
        }
    }

    @Override
    public String abandon(int index) {
        QuietPipe input = inputs.remove(index);
        if (input != null) {
            endInput(input);
        }
        return "";
    }

    @Override
    public void close(Runnable callback) {
        closing = true;
        closed = callback;
        inputs.values().forEach(this::endInput);
        node.afterNs(inputs.isEmpty() ? 0 : CLOSE_LIMIT_NS, this::reportClosed);
    }

    private void endInput(QuietPipe input) {
        world.time.after(world.model.latencyNs(), input::end);
    }

    private void reportClosed() {
        Runnable callback = closed;
        closed = null;
        if (callback != null) {
            callback.run();
        }
    }
}
