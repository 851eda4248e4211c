package dev.muster.sim.jobs;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.hook.Hook;
import dev.muster.hook.HookSteps;
import dev.muster.hook.HookedJob;
import dev.muster.hook.NodeSteps;
import dev.muster.sim.checkers.HookChecker;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.SimNode;

/** Stands in for a run's hooks, which would touch the real machine. Its steps take no time, and tell the checker. */
@Provides(framework = Hook.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimHook extends SimComponent implements Hook {
    @Override
    public void onHead(Node node, HookedJob job, HookSteps steps) {
        HookChecker checker = node.facility(SimJobs.class).hooks;
        steps.prolog(() -> checker.headProlog(job.id()));
        steps.epilog(_ -> checker.headEpilog(job.id()));
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        HookChecker checker = node.facility(SimJobs.class).hooks;
        SimNode daemon = node.facility(SimNode.class);
        HookChecker.Visit visit = checker.opened(job.id(), daemon);
        steps.prolog(visit::prolog);
        steps.eachRank(_ -> visit.rank());
        steps.epilog(visit::epilog);
    }
}
