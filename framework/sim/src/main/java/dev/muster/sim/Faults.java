package dev.muster.sim;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Brings about the faults of a run. Each is tied to a frame's number, and so can fall in any phase of the job. */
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
        KILL_RANK,
        KILL,
        /** A host stops without closing anything, perhaps before its daemon has been started. */
        CRASH;

        boolean isHarmful() {
            return compareTo(LONG_STALL) >= 0;
        }
    }

    record Fault(long frame, Kind kind) {}

    /** What happens to one frame. */
    record Effect(long delayNs, boolean repeats) {}

    private static final long MS = 1_000_000;
    private static final int FRAMES_AFFECTED = 100;

    private final World world;
    private final List<Fault> plan;
    private final List<String> log = new ArrayList<>();
    private long frame;
    private long delayUntilFrame;
    private long repeatUntilFrame;
    private int harms;

    Faults(World world, List<Fault> plan) {
        this.world = world;
        this.plan = plan;
    }

    boolean mayRepeat() {
        return !plan.isEmpty();
    }

    int harms() {
        return harms;
    }

    List<String> log() {
        return log;
    }

    /** Called for each frame that is sent. */
    Effect strike(SimNode from, SimNode to) {
        long delayNs = 0;
        for (Fault fault : plan) {
            if (fault.frame == frame) {
                harms += fault.kind.isHarmful() ? 1 : 0;
                delayNs += begin(fault.kind, from, to);
            }
        }
        delayNs += frame < delayUntilFrame ? world.random.nextLong(20 * MS) : 0;
        return new Effect(delayNs, frame++ < repeatUntilFrame);
    }

    /** Returns how long the frame is held up, and with it all that follow it on its link. */
    private long begin(Kind kind, SimNode from, SimNode to) {
        String where = "the link from " + from.host + " to " + to.host;
        long stallNs = 0;
        switch (kind) {
            case DELAY -> delayUntilFrame = frame + FRAMES_AFFECTED;
            case REPEAT -> repeatUntilFrame = frame + FRAMES_AFFECTED;
            case STALL -> stallNs = world.random.nextLong(3_000 * MS);
            case LONG_STALL -> stallNs = world.random.nextLong(90_000 * MS);
            case CUT -> from.post(() -> requireNonNull(from.transport).loseConnection(to, "the connection was reset"));
            case KILL_RANK -> {
                int rank = world.random.nextInt(world.job.ranks());
                where = "rank " + rank;
                world.ranks.kill(rank);
            }
            case KILL -> {
                SimNode victim = world.processes.get(world.random.nextInt(1, world.processes.size()));
                where = victim.host;
                world.time.post(() -> world.kill(victim));
            }
            case CRASH -> {
                int hosts = world.job.nodes() + world.job.spareNodes();
                String host = "n" + world.random.nextInt(world.job.headRunsRanks() ? 2 : 1, hosts + 1);
                where = host;
                world.time.post(() -> world.crash(host));
            }
        }
        log.add(String.format(
                Locale.ROOT,
                "at %.6f s: %s, %s%s",
                from.nowNs() / 1e9,
                kind.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                where,
                stallNs == 0 ? "" : ", for " + stallNs / MS + " ms"));
        return stallNs;
    }
}
