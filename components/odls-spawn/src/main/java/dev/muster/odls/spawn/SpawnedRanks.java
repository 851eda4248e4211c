package dev.muster.odls.spawn;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankTerminal;
import dev.muster.odls.RankTotals;
import dev.muster.posix.Libc;
import dev.muster.posix.child.Child;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.process.ProcessTable;
import dev.muster.posix.signal.Signals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Follows the ranks' sessions from their start until nothing is left in them. */
final class SpawnedRanks implements LocalRanks, Spawning.Listener {
    private static final Duration SWEEP_WHILE_RUNNING = Duration.ofMillis(500);
    private static final Duration SWEEP_WHILE_ENDING = Duration.ofMillis(20);
    private static final long NEVER = Long.MAX_VALUE;

    /** A process that SIGKILL does not end in this time is stuck in the kernel, and is left to the guardian. */
    private static final Duration STUCK = Duration.ofSeconds(4);

    private static final class Session {
        final int rank;
        final Child leader;
        final long startNs;
        Child.@Nullable Ending ending;
        long endNs;

        /** The most that its processes were seen to have used. A wrapper that is killed has not waited for its child. */
        long seenUserMs;

        long seenSystemMs;

        Session(int rank, Spawner.Started started) {
            this.rank = rank;
            leader = started.child();
            startNs = started.atNs();
        }

        RankTotals totals() {
            Child.Ending kernel = requireNonNull(ending);
            return new RankTotals(
                    Duration.ofNanos(endNs - startNs),
                    Duration.ofNanos(1000 * Math.max(kernel.userUs(), 1000 * seenUserMs)),
                    Duration.ofNanos(1000 * Math.max(kernel.systemUs(), 1000 * seenSystemMs)),
                    kernel.peakKb(),
                    Exits.mayBeInherited(kernel.peakKb()));
        }
    }

    /** A signal that was sent while ranks were starting. */
    private record Sent(long atNs, IntConsumer toLeader) {}

    private final Node node;
    private final Loop loop;
    private final Guardian guardian;
    private final Conditions conditions;
    private final LocalRanks.Listener listener;
    private final Exits exits = new Exits();
    private final Map<Integer, Session> sessions = new HashMap<>();
    private final Map<Integer, Session> exitedByRank = new HashMap<>();
    private final Set<Integer> endedLeaders = new HashSet<>();
    private final Set<Integer> termedGroups = new HashSet<>();
    private final List<Sent> sentWhileSpawning = new ArrayList<>();
    private final long startNs;
    private @Nullable Spawning spawning;
    private boolean ending;
    /** Whether the ranks have exited by themselves, so that nothing else tells the user why their children end. */
    private boolean lingering;

    private boolean suspended;
    private boolean gone;

    private long termAtNs = NEVER;
    private long killAtNs = NEVER;
    private Loop.@Nullable Timer nextSweep;

    SpawnedRanks(Node node, Conditions conditions, LocalRanks.Listener listener) {
        this.node = node;
        this.loop = node.loop();
        this.guardian = node.facility(Guardian.class);
        this.conditions = conditions;
        this.listener = listener;
        this.startNs = loop.nowNs();
    }

    void start(
            List<RankSpec> ranks,
            Map<Integer, MemoryPolicy> memory,
            @Nullable RankTerminal terminal,
            Runnable prepare) {
        Spawner spawner =
                new Spawner(node, conditions, memory, terminal, warning -> loop.post(() -> listener.warn(warning)));
        spawning = new Spawning(node, conditions, spawner, ranks, this);
        spawning.start(prepare);
    }

    @Override
    public void notStarted(int rank, Spawner.NotStarted why) {
        listener.notStarted(rank, why.status, why.reason);
    }

    @Override
    public void finished() {
        spawning = null;
        sentWhileSpawning.clear();
        if (ending) {
            sweep();
        }
    }

    @Override
    public void started(int rank, Spawner.Started started) {
        Session session = new Session(rank, started);
        int pid = session.leader.pid();
        sessions.put(pid, session);
        for (Sent signal : sentWhileSpawning) {
            if (signal.atNs - session.startNs >= 0) {
                signal.toLeader.accept(pid);
            }
        }
        if (suspended) {
            Libc.KILL.call(-pid, Signals.STOP);
        }
        node.log(Odls.FRAMEWORK).debug("rank {} is process {}", rank, pid);
        listener.started(rank, pid, started.streams());
        session.leader.onEnd(how -> {
            endedLeaders.add(pid);
            session.ending = how;
            session.endNs = loop.nowNs();
            exitedByRank.put(rank, session);

            listener.exited(rank, exits.describe(how));
            if (ending && endedLeaders.size() == sessions.size()) {
                sweep();
            } else if (nextSweep == null) {
                nextSweep = loop.after(SWEEP_WHILE_RUNNING, this::sweep);
            }
        });
    }

    @Override
    public void signal(RankSignal signal) {
        if (signal == RankSignal.STOP || signal == RankSignal.CONT) {
            suspended = signal == RankSignal.STOP;
            for (int group : groups(ProcessTable.inSessions(sessions.keySet()))) {
                Libc.KILL.call(-group, suspended ? Signals.STOP : Signals.CONT);
            }
        } else {
            signalLeaders(leader -> Libc.KILL.call(leader, signal == RankSignal.USR1 ? Signals.USR1 : Signals.USR2));
        }
    }

    @Override
    public boolean signalGroups(int number) {
        signalLeaders(leader -> Libc.KILL.call(-leader, number));
        return true;
    }

    /** A rank runs for a moment before the loop hears of it, and must not miss a signal for that. */
    private void signalLeaders(IntConsumer signal) {
        sessions.keySet().forEach(signal::accept);
        if (spawning != null) {
            sentWhileSpawning.add(new Sent(loop.nowNs(), signal));
        }
    }

    @Override
    public void freeze(int rank) {
        sessions.forEach((leader, session) -> {
            if (session.rank == rank && !ending) {
                Libc.KILL.call(-leader, Signals.STOP);
            }
        });
    }

    @Override
    public void discard(int rank) {
        Set<Integer> own = new HashSet<>();
        sessions.forEach((leader, session) -> {
            if (session.rank == rank) {
                own.add(leader);
            }
        });
        for (int group : groups(ProcessTable.inSessions(own))) {
            Libc.KILL.call(-group, Signals.KILL);
        }
    }

    @Override
    public void end(Duration patience, Duration grace) {
        lingering = patience.isPositive() && (lingering || !ending);
        ending = true;
        if (spawning != null) {
            spawning.stop();
        }
        termAtNs = Math.min(termAtNs, elapsedNs() + patience.toNanos());
        killAtNs = Math.min(killAtNs, elapsedNs() + patience.plus(grace).toNanos());
        loop.post(this::sweep);
    }

    @Override
    public Map<Integer, Usage> usage() {
        Map<Integer, Usage> usage = new HashMap<>();
        Map<Integer, Long> systemMs = new HashMap<>();
        for (ProcessTable.Member member : ProcessTable.inSessions(sessions.keySet())) {
            systemMs.merge(member.session(), member.systemMs(), Long::sum);
            usage.merge(
                    requireNonNull(sessions.get(member.session())).rank,
                    new Usage(member.cpuMs(), member.residentKb(), member.stopped()),
                    (a, b) -> new Usage(
                            a.cpuMs() + b.cpuMs(), a.residentKb() + b.residentKb(), a.stopped() && b.stopped()));
        }
        systemMs.forEach((id, ms) -> {
            Session session = requireNonNull(sessions.get(id));
            session.seenSystemMs = Math.max(session.seenSystemMs, ms);
            session.seenUserMs = Math.max(
                    session.seenUserMs, requireNonNull(usage.get(session.rank)).cpuMs() - ms);
        });
        return usage;
    }

    @Override
    public Optional<RankTotals> totalsOf(int rank) {
        return Optional.ofNullable(exitedByRank.get(rank)).map(Session::totals);
    }

    private void sweep() {
        if (nextSweep != null) {
            nextSweep.cancel();
            nextSweep = null;
        }
        List<ProcessTable.Member> members =
                ProcessTable.inSessions(sessions.keySet(), endedLeaders, Duration.ofNanos(elapsedNs()));
        releaseEmptySessions(members);
        if (!ending || gone) {
            return;
        }
        boolean stuck = elapsedNs() - STUCK.toNanos() > killAtNs;
        if (stuck) {
            listener.warn("some processes of the job do not end on SIGKILL; they may be waiting for a file system");
        }
        if (stuck || (sessions.isEmpty() && spawning == null)) {
            gone = true;
            listener.gone();
            return;
        }
        if (lingering && elapsedNs() >= termAtNs && !members.isEmpty() && endedLeaders.size() == sessions.size()) {
            lingering = false;
            listener.warn("ending the processes that ranks left running (--mca odls_base_linger SECONDS waits longer)");
        }
        for (int group : groups(members)) {
            if (elapsedNs() >= killAtNs) {
                Libc.KILL.call(-group, Signals.KILL);
            } else if (elapsedNs() >= termAtNs && termedGroups.add(group)) {
                Libc.KILL.call(-group, Signals.TERM);
                Libc.KILL.call(-group, Signals.CONT);
            }
        }
        nextSweep = loop.after(SWEEP_WHILE_ENDING, this::sweep);
    }

    /** A leader is reaped only once its session is empty, so that no stranger can be given the session's id. */
    private void releaseEmptySessions(List<ProcessTable.Member> members) {
        Set<Integer> inhabited = new HashSet<>();
        for (ProcessTable.Member member : members) {
            inhabited.add(member.session());
        }
        List<Integer> empty = new ArrayList<>(endedLeaders);
        empty.removeIf(inhabited::contains);
        guardian.forget(empty);
        for (int id : empty) {
            // Catches a child that was forked while /proc was being read.
            Libc.KILL.call(-id, ending ? Signals.KILL : 0);
            requireNonNull(sessions.remove(id)).leader.reap();
            endedLeaders.remove(id);
        }
    }

    private static Set<Integer> groups(List<ProcessTable.Member> members) {
        Set<Integer> groups = new HashSet<>();
        for (ProcessTable.Member member : members) {
            groups.add(member.group());
        }
        return groups;
    }

    private long elapsedNs() {
        return loop.nowNs() - startNs;
    }
}
