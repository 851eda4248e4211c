package dev.muster.runtime.link;

import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.DaemonMessages.Heartbeat;
import dev.muster.runtime.protocol.DaemonMessages.LeaseRequest;
import dev.muster.runtime.protocol.DaemonMessages.SuspendLeases;
import dev.muster.runtime.protocol.NeighbourMessenger;
import dev.muster.sensor.Liveness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A daemon's lease from the head, and the leases that it passes on to the daemons that it started. The sensors keep the time.
 *
 * <p>A lease is renewed through the launcher, so the head hears from few daemons. A launcher passes on renewals only while it
 * gets them. When they stop, the daemon asks the head itself, while the same lease runs on.
 */
final class Leases implements Liveness.Neighbours {
    private static final int BEATS_BEFORE_ASKING_HEAD = 4;

    /**
     * Renewals may come late, or from a daemon that no longer hears this one. That daemon waits 20 beats from the last that it
     * has heard, so a lease ends this many beats after the last that was confirmed.
     */
    private static final int MOST_UNCONFIRMED_BEATS = 17;

    private static final int NOBODY = -1;

    /** Where a sensor's verdicts go. */
    interface Listener {
        void ownLeaseExpired(String reason);

        void holderSilent(int daemon, String reason);
    }

    private final NeighbourMessenger neighbours;
    private final Listener listener;
    private final List<Liveness> sensors = new ArrayList<>();
    private final Set<Integer> holders = new TreeSet<>();
    private final Map<Integer, Integer> newestBeatOf = new HashMap<>();
    private int launcher = NOBODY;
    private boolean mayAskHead;
    private boolean fromHead;
    private boolean everRenewed;
    private int unansweredBeats;
    private int beats;
    private int confirmedBeat;
    private boolean suspended;

    Leases(Node node, Selector selector, NeighbourMessenger neighbours, Listener listener) {
        this.neighbours = neighbours;
        this.listener = listener;
        selector.openAll(
                Frameworks.SENSOR,
                sensor -> sensor.component().watchDaemons(node, this).ifPresent(sensors::add));
        neighbours.listen(Heartbeat.class, (from, heartbeat) -> {
            fromHead |= from == Router.HEAD;
            if (renews(from)) {
                confirmedBeat = Math.max(confirmedBeat, heartbeat.beat());
            } else if (holders.contains(from)) {
                noteBeat(from, heartbeat.beat());
            }
            heard(from);
        });
        neighbours.listen(SuspendLeases.class, (_, message) -> suspend(message.suspended()));
    }

    /** Starts this daemon's own lease. To the sensors it always comes from the head. */
    void holdThrough(int daemon) {
        launcher = daemon;
        sensors.forEach(sensor -> sensor.watchLauncher(Router.HEAD));
        // The head may have been stopped before it could tell this daemon so.
        if (launcher != Router.HEAD) {
            heard(launcher);
        }
    }

    /** Starts the lease if no renewal has yet. The wiring shows that the head runs, and ranks may follow it. */
    void wired() {
        if (!everRenewed && launcher == Router.HEAD) {
            heard(launcher);
        }
    }

    /** From now on this daemon can reach the head without its launcher. */
    void allowAskingHead() {
        mayAskHead = launcher != Router.HEAD;
    }

    void launcherLost() {
        if (launcher != NOBODY) {
            launcher = NOBODY;
            askHead();
        }
    }

    void grant(int daemon) {
        holders.add(daemon);
        sensors.forEach(sensor -> sensor.watchStarted(daemon));
        if (suspended) {
            neighbours.send(daemon, new SuspendLeases(true));
        }
    }

    /** On the head: grants a lease to a daemon that has had it through another. */
    void takeOver(int daemon) {
        if (!holders.contains(daemon)) {
            grant(daemon);
            sendHeartbeat(daemon);
            // Its launcher may have been lost between passing on a suspension and its end.
            neighbours.send(daemon, new SuspendLeases(suspended));
        }
    }

    void noteBeat(int daemon, int beat) {
        newestBeatOf.put(daemon, beat);
    }

    /** To the launcher, or to a daemon whose lease this one renews. */
    void sendHeartbeat(int peer) {
        neighbours.send(peer, new Heartbeat(peer == launcher ? beats : newestBeatOf.getOrDefault(peer, 0)));
    }

    void revoke(int daemon) {
        newestBeatOf.remove(daemon);
        holders.remove(daemon);
        sensors.forEach(sensor -> sensor.forget(daemon));
    }

    /** Whether any sensor keeps the time, without which no lease runs out. */
    boolean areTimed() {
        return !sensors.isEmpty();
    }

    /** The daemons whose leases this one renews. */
    Set<Integer> holders() {
        return holders;
    }

    private boolean renews(int peer) {
        return peer == launcher || (peer == Router.HEAD && fromHead);
    }

    void heard(int peer) {
        boolean renewal = renews(peer);
        if (renewal) {
            confirmedBeat = everRenewed ? confirmedBeat : beats;
            everRenewed = true;
            unansweredBeats = 0;
        }
        if (renewal || peer != Router.HEAD) {
            for (Liveness sensor : sensors) {
                sensor.heard(renewal ? Router.HEAD : peer);
            }
        }
    }

    /** Here and on all daemons below. */
    void suspend(boolean wanted) {
        suspended = wanted;
        confirmedBeat = beats;
        unansweredBeats = 0;
        sensors.forEach(sensor -> sensor.suspend(wanted));
        holders.forEach(daemon -> neighbours.send(daemon, new SuspendLeases(wanted)));
    }

    void close() {
        sensors.forEach(Liveness::close);
    }

    @Override
    public void beat(int daemon) {
        if (daemon != Router.HEAD) {
            if (unansweredBeats <= BEATS_BEFORE_ASKING_HEAD) {
                sendHeartbeat(daemon);
            }
            return;
        }
        beats++;
        if (everRenewed && beats - confirmedBeat >= MOST_UNCONFIRMED_BEATS) {
            listener.ownLeaseExpired("its heartbeats are not confirmed");
            return;
        }
        if (launcher != NOBODY) {
            sendHeartbeat(launcher);
        }
        unansweredBeats += everRenewed ? 1 : 0;
        if (mayAskHead && (fromHead || unansweredBeats > BEATS_BEFORE_ASKING_HEAD)) {
            askHead();
        }
    }

    private void askHead() {
        fromHead = true;
        neighbours.send(Router.HEAD, new LeaseRequest(beats));
    }

    @Override
    public void silent(int daemon, String reason) {
        if (daemon == Router.HEAD) {
            listener.ownLeaseExpired(reason);
        } else {
            listener.holderSilent(daemon, reason);
        }
    }
}
