package dev.muster.sim.jobs;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.hook.Hook;
import dev.muster.hook.HookSteps;
import dev.muster.hook.HookedJob;
import dev.muster.hook.HookedRank;
import dev.muster.hook.NodeSteps;
import dev.muster.hook.shared.Agreement;
import dev.muster.hook.shared.LaunchSteps;
import dev.muster.sim.checkers.HookChecker;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Violation;
import java.util.List;
import java.util.Map;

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
        ((LaunchSteps) steps)
                .eachLaunch(launch -> new NameAgreement(launch.namespace().name(), job.host()));
        steps.epilog(visit::epilog);
    }

    /** The nodes agree on the name of their launch, which each can check. */
    private record NameAgreement(String name, String host) implements Agreement {
        @Override
        public Bytes propose() {
            return Bytes.utf8(name);
        }

        @Override
        public Bytes answer(Bytes proposal) {
            return proposal.concat(Bytes.utf8(host));
        }

        @Override
        public Bytes decide(Map<String, Bytes> answers) {
            answers.forEach((other, answer) -> require(answer, name + other));
            return Bytes.utf8(name);
        }

        @Override
        public void apply(Bytes decision, List<HookedRank> ranks) {
            require(decision, name);
        }

        @Override
        public void firstNodeLost(List<HookedRank> ranks) {
            // The simulated ranks need nothing of the agreement.
        }

        private void require(Bytes got, String expected) {
            if (!got.toString().equals(expected)) {
                throw new Violation("an agreement on " + host + " got the message of another launch or host");
            }
        }
    }
}
