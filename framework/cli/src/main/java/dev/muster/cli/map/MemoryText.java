package dev.muster.cli.map;

import dev.muster.core.Ranges;
import dev.muster.odls.MemoryPolicy;
import dev.muster.runtime.binding.MemoryBinding;
import dev.muster.runtime.head.Preview;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code muster map} says of {@code --bind-memory}. */
final class MemoryText {
    private MemoryText() {}

    /** Returns the policy of each of a node's ranks, or none if memory is not bound or the node was not asked. */
    static List<MemoryPolicy> policies(Preview.Result result, int node) {
        String asked = result.plan().binding().memory();
        Preview.Bound bound = result.bound().get(node);
        return asked.isEmpty() || bound == null
                ? List.of()
                : new MemoryBinding(asked).of(bound.machine(), bound.cpus());
    }

    /** Returns a line for each policy that the node's ranks have. */
    static String lines(Preview.Result result, int node) {
        List<MemoryPolicy> policies = policies(result, node);
        if (policies.isEmpty()) {
            return "";
        }
        int[] ranks = result.plan().map().ranksOn(node);
        Map<MemoryPolicy, List<Integer>> groups = new LinkedHashMap<>();
        for (int local = 0; local < ranks.length; local++) {
            groups.computeIfAbsent(policies.get(local), _ -> new ArrayList<>()).add(ranks[local]);
        }
        StringBuilder text = new StringBuilder();
        groups.forEach(
                (policy, own) -> text.append("  memory of " + Ranges.of(own).named("rank") + ": " + policy + "\n"));
        return text.toString();
    }
}
