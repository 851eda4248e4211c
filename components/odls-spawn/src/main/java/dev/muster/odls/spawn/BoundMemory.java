package dev.muster.odls.spawn;

import dev.muster.core.Refusal;
import dev.muster.odls.MemoryPolicy;
import dev.muster.posix.Errno;
import dev.muster.posix.process.NumaPolicy;
import java.util.BitSet;
import java.util.Collection;
import java.util.Set;
import java.util.function.Supplier;

/** Gives a rank its memory policy, which it inherits from the thread that starts it. */
final class BoundMemory {
    private BoundMemory() {}

    /** Tries each policy, so that no rank starts unless all can; or refuses. */
    static void check(Collection<MemoryPolicy> policies) {
        try {
            NumaPolicy.current().apply();
        } catch (Errno e) {
            throw explain(e);
        }
        for (MemoryPolicy policy : Set.copyOf(policies)) {
            under(policy, () -> 0);
        }
    }

    /** Runs {@code spawn} with the policy on this thread, or refuses. */
    static int under(MemoryPolicy policy, Supplier<Integer> spawn) {
        NumaPolicy before = NumaPolicy.current();
        try {
            apply(policy);
            return spawn.get();
        } finally {
            before.apply();
        }
    }

    private static void apply(MemoryPolicy policy) {
        BitSet nodes = new BitSet();
        for (int node : policy.nodes().toArray()) {
            nodes.set(node);
        }
        int mode = switch (policy.mode()) {
            case STRICT -> NumaPolicy.BIND;
            case PREFERRED -> nodes.cardinality() == 1 ? NumaPolicy.PREFERRED : NumaPolicy.PREFERRED_MANY;
            case INTERLEAVED -> NumaPolicy.INTERLEAVE;
        };
        try {
            new NumaPolicy(mode, nodes).apply();
        } catch (Errno e) {
            throw e.number() == Errno.EINVAL ? rejected(policy, mode) : explain(e);
        }
        if (!NumaPolicy.current().nodes().equals(nodes)) {
            throw rejected(policy, NumaPolicy.BIND);
        }
    }

    private static Refusal rejected(MemoryPolicy policy, int mode) {
        return new Refusal(
                "the kernel does not let a rank's memory be " + policy,
                mode == NumaPolicy.PREFERRED_MANY
                        ? "Preferring several nodes takes Linux 5.15. Bind each rank inside one NUMA node, or use strict."
                        : "Use nodes that have memory and are among the Mems_allowed_list of /proc/self/status.");
    }

    static Refusal explain(Errno failure) {
        return failure.number() == Errno.ENOSYS
                ? new Refusal(
                        "memory cannot be bound here, since the kernel or a sandbox lacks set_mempolicy",
                        "Drop --bind-memory.")
                : new Refusal(
                        "memory cannot be bound here, since set_mempolicy is forbidden: "
                                + Errno.describe(failure.number()),
                        "A container's seccomp filter does that; Docker allows it with --cap-add SYS_NICE. Or drop --bind-memory.");
    }
}
