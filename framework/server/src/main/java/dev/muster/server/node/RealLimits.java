package dev.muster.server.node;

import dev.muster.posix.process.DescriptorLimit;
import dev.muster.posix.process.Limit;
import dev.muster.posix.process.SystemLimits;
import dev.muster.posix.process.SystemLimits.Cap;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.limits.NodeLimit.Resource;
import java.util.ArrayList;
import java.util.List;

/** Works out what this node's limits leave for ranks. */
final class RealLimits implements NodeLimit.Reader {
    /** The limits of a whole machine allow more ranks than this. */
    private static final int FEW_RANKS = 256;

    private static final int OWN_DESCRIPTORS = 10;
    private static final int OWN_THREADS = 14;
    private static final int OWN_MEMORY_KB = 16 << 10;
    private static final int OWN_HEAP_KB = 8 << 10;

    /** The kernel's stack, page tables and pipes for the smallest program, and its first pages. */
    private static final int MEMORY_PER_RANK_KB = 64;

    private static final int HEAP_PER_RANK_KB = 3;

    @Override
    public List<NodeLimit> all(int likelyRanks) {
        List<NodeLimit> limits = ofProcess(likelyRanks);
        for (Cap cap : SystemLimits.onAllProcesses()) {
            limits.add(new NodeLimit(Resource.PROCESSES, cap.source(), cap.value(), 1, OWN_THREADS, 0));
        }
        long swapKb = SystemLimits.machineKb("SwapTotal");
        String andSwap = swapKb == 0 ? "" : ", and swap space";
        long totalKb = SystemLimits.machineKb("MemTotal");
        // A container may hide /proc/meminfo.
        if (totalKb > 0) {
            limits.add(memory("the machine's memory" + andSwap, totalKb + swapKb));
        }
        for (Cap cap : SystemLimits.onSharedMemory()) {
            limits.add(memory(cap.source() + andSwap, cap.value() / 1024 + swapKb));
        }
        limits.add(new NodeLimit(
                Resource.MEMORY,
                "Muster's heap, which follows from ulimit -v, ulimit -d and the node's memory",
                Runtime.getRuntime().maxMemory() / 1024,
                HEAP_PER_RANK_KB,
                OWN_HEAP_KB,
                0));
        return limits;
    }

    @Override
    public List<NodeLimit> near(int ranks) {
        return ranks > FEW_RANKS ? all(ranks) : ofProcess(ranks);
    }

    private static List<NodeLimit> ofProcess(int likelyRanks) {
        List<NodeLimit> limits = new ArrayList<>();
        limits.add(new NodeLimit(
                Resource.DESCRIPTORS,
                "ulimit -Hn",
                Limit.OPEN_FILES.hard(),
                DescriptorLimit.PER_RANK,
                DescriptorLimit.SPARE + OWN_DESCRIPTORS,
                Math.max(0, DescriptorLimit.countOpen() - OWN_DESCRIPTORS)));
        for (Cap cap : SystemLimits.onProcesses()) {
            long others = Math.max(0, SystemLimits.counted(cap, likelyRanks) - OWN_THREADS);
            limits.add(new NodeLimit(Resource.PROCESSES, cap.source(), cap.value(), 1, OWN_THREADS, others));
        }
        return limits;
    }

    private static NodeLimit memory(String source, long limitKb) {
        return new NodeLimit(Resource.MEMORY, source, limitKb, MEMORY_PER_RANK_KB, OWN_MEMORY_KB, 0);
    }
}
