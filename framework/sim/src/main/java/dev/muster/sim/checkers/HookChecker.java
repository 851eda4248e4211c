package dev.muster.sim.checkers;

import dev.muster.hook.JobOutcome;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Violation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Holds that a job's hooks run once in each place and in order: the head's prolog, a node's, ranks, its epilog, the head's. */
public final class HookChecker {
    private final Map<String, Map<SimNode, Visit>> visits = new HashMap<>();

    /** The jobs between the head's prolog and its epilog. */
    private final Set<String> open = new HashSet<>();

    /** One job's hooks on one daemon. */
    public static final class Visit {
        private final SimNode daemon;
        private boolean prologRun;
        private boolean epilogRun;

        Visit(SimNode daemon) {
            this.daemon = daemon;
        }

        public void prolog() {
            require(!prologRun && !epilogRun, "a prolog ran twice or too late on " + daemon.host);
            prologRun = true;
        }

        public void rank() {
            require(prologRun && !epilogRun, "a rank was to start outside its prolog and epilog on " + daemon.host);
        }

        public void epilog(JobOutcome outcome) {
            require(!epilogRun, "an epilog ran twice on " + daemon.host);
            require(
                    outcome.kind() != JobOutcome.Kind.LOST || daemon.runningRanks == 0,
                    "an epilog ran beside a rank on " + daemon.host);
            epilogRun = true;
        }
    }

    public void headProlog(String job) {
        require(visits.put(job, new LinkedHashMap<>()) == null && open.add(job), "the head's prolog ran twice");
    }

    public Visit opened(String job, SimNode daemon) {
        Map<SimNode, Visit> ofJob = visits.get(job);
        if (ofJob == null) {
            throw new Violation("the hooks on " + daemon.host + " began before the head's prolog");
        }
        Visit visit = new Visit(daemon);
        require(ofJob.put(daemon, visit) == null, "a job's hooks began twice on " + daemon.host);
        return visit;
    }

    public void headEpilog(String job) {
        require(open.remove(job) || !visits.containsKey(job), "the head's epilog ran twice");
        for (Visit visit : visits.getOrDefault(job, Map.of()).values()) {
            require(
                    visit.epilogRun || visit.daemon.cluster.isHarmed(),
                    "the head's epilog ran before that on " + visit.daemon.host);
        }
    }

    /** For when time has run out. Only a process that was killed is excused. */
    public void requireAllEpilogsRun(SimNode head) {
        require(open.isEmpty() || head.wasKilled(), "the head's epilog never ran");
        for (Map<SimNode, Visit> ofJob : visits.values()) {
            for (Visit visit : ofJob.values()) {
                require(visit.epilogRun || visit.daemon.wasKilled(), "the epilog never ran on " + visit.daemon.host);
            }
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Violation(otherwise);
        }
    }
}
