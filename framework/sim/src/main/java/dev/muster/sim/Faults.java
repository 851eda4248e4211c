package dev.muster.sim;

import static dev.muster.sim.cluster.Timeline.MS;

import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.scenario.Scenario;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/** Brings about the faults of a run. Each is tied to a frame's number, and so can fall in any phase of a job. */
final class Faults {
    enum Kind {
        /** Up to 20 ms on each of the next frames, wherever they go. */
        DELAY,
        /** One link stands still for up to 3 s. */
        STALL,
        /** Each of the next frames follows a reconnect, after which the one before it comes again. */
        REPEAT,
        /** One link stands still for up to 90 s, which may be taken for a death. */
        LONG_STALL,
        CUT,
        /** It waits for the first frame at which a rank runs. */
        KILL_RANK,
        KILL,
        /** A host stops without closing anything, perhaps before its daemon has been started. */
        CRASH,
        /** The ssh that started a daemon ends, while that daemon and its launcher live. */
        LOGOUT,
        /** A host runs on, but reaches no other, for up to 120 s or for good. */
        ISOLATE,
        /** A host runs on, but does not reach some others for up to 120 s. */
        PARTITION,
        KILL_HEAD,
        CRASH_HEAD;

        boolean isHarmful() {
            return compareTo(LONG_STALL) >= 0;
        }
    }

    record Fault(long frame, Kind kind) {}

    private static final int FRAMES_AFFECTED = 100;

    final List<String> log = new ArrayList<>();

    private final Simulation simulation;
    private final SimCluster cluster;
    private final SplittableRandom random;
    private final List<Fault> plan;
    private long frame;
    private long delayUntilFrame;
    private long repeatUntilFrame;
    private long stallNs;

    Faults(Simulation simulation, List<Fault> plan) {
        this.simulation = simulation;
        this.plan = new ArrayList<>(plan);
        cluster = simulation.cluster;
        random = cluster.random;
        cluster.mayRepeat = !plan.isEmpty();
        cluster.onFrame = this::strike;
    }

    /** Draws up to four faults for a run of so many frames. Some come close together, to strike during a recovery. */
    static List<Fault> draw(SplittableRandom random, long frames) {
        List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
        kinds.addAll(List.of(Kind.KILL_RANK, Kind.KILL_RANK, Kind.KILL_RANK, Kind.KILL));
        int mood = random.nextInt(8);
        kinds.removeIf(kind -> mood == 0 ? kind.isHarmful() : mood > 1 && kind.compareTo(Kind.KILL_HEAD) >= 0);
        List<Fault> plan = new ArrayList<>();
        for (int left = random.nextInt(1, 5); left > 0; left--) {
            long frame = plan.isEmpty() || random.nextBoolean()
                    ? random.nextLong(frames)
                    : plan.getLast().frame + random.nextInt(30);
            plan.add(new Fault(frame, Scenario.pick(kinds, random)));
        }
        return plan;
    }

    private SimCluster.Effect strike(SimNode from, SimNode to) {
        stallNs = 0;
        for (Iterator<Fault> faults = plan.iterator(); faults.hasNext(); ) {
            Fault fault = faults.next();
            if (fault.frame <= frame) {
                begin(fault.kind, from, to).ifPresent(where -> {
                    faults.remove();
                    String name = fault.kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                    log.add(String.format(Locale.ROOT, "at %.6f s: %s, %s", from.nowNs() / 1e9, name, where));
                });
            }
        }
        long delayNs = frame < delayUntilFrame ? random.nextLong(20 * MS) : 0;
        return new SimCluster.Effect(stallNs + delayNs, frame++ < repeatUntilFrame);
    }

    /** Returns where it has struck, or nothing if it has to wait. */
    private Optional<String> begin(Kind kind, SimNode from, SimNode to) {
        Scenario scenario = simulation.jobs.scenario;
        SimNode head = simulation.headNode;
        // A frame is under way, so there is a daemon, and a host besides the head's.
        SimNode daemon = cluster.processes.get(random.nextInt(1, cluster.processes.size()));
        String host = "n" + random.nextInt(scenario.headRunsRanks() ? 2 : 1, scenario.hosts() + 1);
        String where = "the link from " + from.host + " to " + to.host;
        if (kind == Kind.LONG_STALL || kind == Kind.CUT) {
            from.strike();
            to.strike();
        }
        switch (kind) {
            case DELAY -> delayUntilFrame = frame + FRAMES_AFFECTED;
            case REPEAT -> repeatUntilFrame = frame + FRAMES_AFFECTED;
            case STALL, LONG_STALL -> {
                long ms = random.nextLong(kind == Kind.STALL ? 3_000 : 90_000);
                stallNs += ms * MS;
                where += ", for " + ms + " ms";
            }
            case CUT -> from.resetConnection(to);
            case KILL_RANK -> {
                return simulation.jobs.killRank(_ -> true);
            }
            case KILL -> where = soon(daemon.host, daemon::kill);
            case CRASH -> where = soon(host, () -> cluster.crash(host));
            case LOGOUT -> where = soon(daemon.host, daemon.dropLogin);
            case ISOLATE, PARTITION -> {
                Set<String> others = new TreeSet<>();
                if (kind == Kind.PARTITION) {
                    others.addAll(List.of(from.host, to.host, daemon.host));
                }
                long ms = random.nextLong(120_000);
                boolean forGood = kind == Kind.ISOLATE && random.nextBoolean();
                cluster.cutOff(host, others, forGood ? Timeline.NEVER : from.nowNs() + ms * MS);
                where = host
                        + (others.isEmpty() ? "" : " from " + String.join(",", others))
                        + (forGood ? "" : ", for " + ms + " ms");
            }
            case KILL_HEAD -> where = soon(head.host, head::kill);
            case CRASH_HEAD -> where = soon(head.host, () -> cluster.crash(head.host));
        }
        return Optional.of(where);
    }

    /** The sender of the frame finishes its turn first. */
    private String soon(String host, Runnable fault) {
        cluster.time.post(fault);
        return host;
    }
}
