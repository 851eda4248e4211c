package dev.muster.runtime.daemon;

import dev.muster.core.Ranges;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.RankSpec;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.binding.MemoryBinding;
import dev.muster.runtime.binding.OpenMpThreads;
import dev.muster.runtime.protocol.LaunchMessages.Warning;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** What follows from the CPUs of a node's ranks: where their memory lies, and whether their threads fit. */
final class BindingChecks {
    private BindingChecks() {}

    /** Returns the memory policy of each of the ranks, which have these CPUs; or refuses. */
    static Map<Integer, MemoryPolicy> memory(
            LaunchSpec.CpuBinding binding, Topology machine, int[] ranks, List<Ranges> cpus, Consumer<String> say) {
        MemoryBinding asked = new MemoryBinding(binding.policy().memory());
        List<MemoryPolicy> policies = asked.of(machine, cpus);
        // The head refuses this where it can be helped. A rank that has moved after a failure must still run.
        if (asked.lacksCpus(machine, cpus)) {
            say.accept("ranks here are not bound to CPUs, so --bind-memory lets them use all NUMA nodes");
        }
        Map<Integer, MemoryPolicy> byRank = new HashMap<>();
        for (int i = 0; i < ranks.length; i++) {
            byRank.put(ranks[i], policies.get(i));
            if (binding.reported()) {
                say.accept("rank " + ranks[i] + " has its memory " + policies.get(i));
            }
        }
        return byRank;
    }

    /** Tells the head if the rank has more OpenMP threads than CPUs, and returns whether it has. */
    static boolean warnsOfThreads(RankSpec rank, TypedMessenger head) {
        Optional<String> warning = OpenMpThreads.warning(
                rank.rank(), rank.environment(), rank.cpus().size());
        warning.ifPresent(text -> head.sendToHead(new Warning(text, OpenMpThreads.VARIABLE)));
        return warning.isPresent();
    }
}
