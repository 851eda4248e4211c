package dev.muster.sim.jobs;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.sim.checkers.FenceChecker;
import dev.muster.sim.checkers.RankChecker;
import dev.muster.sim.scenario.JobScript;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ranks that are numbered together: a job's own, or those of one spawn. */
record RankGroup(SimJob job, JobScript script, RankChecker checker, Map<String, FenceChecker> fencesByLaunch) {
    /** Returns the command that starts the ranks of a new group. */
    static List<Bytes> register(SimJob job, JobScript script, RankChecker checker) {
        List<RankGroup> groups = job.jobs.groups;
        groups.add(new RankGroup(job, script, checker, new HashMap<>()));
        return List.of(Bytes.utf8("simulated"), Bytes.utf8(Integer.toString(groups.size() - 1)));
    }

    static RankGroup of(Node node, List<Bytes> command) {
        return node.facility(SimJobs.class)
                .groups
                .get(Integer.parseInt(command.getLast().toString()));
    }

    FenceChecker fencesOf(Namespace launch) {
        return fencesByLaunch.computeIfAbsent(
                launch.name(),
                _ -> new FenceChecker(script.steps(), launch.nodes().size()));
    }
}
