package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.routed.shared.Router;
import dev.muster.sensor.Liveness;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** A daemon's sensors of liveness, and the messages that they need. */
final class Pulse implements Liveness.Neighbours {
    private final Router router;
    private final BiConsumer<Integer, String> silent;
    private final List<Liveness> sensors = new ArrayList<>();
    private final Set<Integer> started = new TreeSet<>();
    private boolean suspended;

    Pulse(Daemon daemon, BiConsumer<Integer, String> silent) {
        this.router = daemon.router();
        this.silent = silent;
        daemon.selector()
                .openAll(
                        Frameworks.SENSOR,
                        sensor -> sensor.component()
                                .watchDaemons(daemon.node(), this)
                                .ifPresent(sensors::add));
        router.listen(Tags.PULSE, (neighbour, nothing) -> {});
        router.listen(Tags.SUSPEND, (launcher, message) -> suspend(message.flag()));
    }

    void watchLauncher(int launcher) {
        sensors.forEach(sensor -> sensor.watchLauncher(launcher));
        // The head may have been stopped before it could tell this daemon so.
        if (launcher != Router.HEAD) {
            heard(launcher);
        }
    }

    void watchStarted(int daemon) {
        started.add(daemon);
        sensors.forEach(sensor -> sensor.watchStarted(daemon));
        if (suspended) {
            passOn(daemon);
        }
    }

    void heard(int peer) {
        for (Liveness sensor : sensors) {
            sensor.heard(peer);
        }
    }

    void forget(int daemon) {
        started.remove(daemon);
        sensors.forEach(sensor -> sensor.forget(daemon));
    }

    /** Here and on all daemons that hang on this one. */
    void suspend(boolean wanted) {
        suspended = wanted;
        sensors.forEach(sensor -> sensor.suspend(wanted));
        started.forEach(this::passOn);
    }

    void close() {
        sensors.forEach(Liveness::close);
    }

    private void passOn(int daemon) {
        router.sendToNeighbour(
                daemon, Tags.SUSPEND, new WireWriter().flag(suspended).toBytes());
    }

    @Override
    public void beat(int daemon) {
        router.sendToNeighbour(daemon, Tags.PULSE, Bytes.EMPTY);
    }

    @Override
    public void silent(int daemon, String reason) {
        silent.accept(daemon, reason);
    }
}
