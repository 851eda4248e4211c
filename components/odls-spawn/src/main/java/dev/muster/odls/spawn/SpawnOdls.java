package dev.muster.odls.spawn;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankTerminal;
import dev.muster.posix.process.DescriptorLimit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts ranks as processes, each in a session of its own. */
@Provides(framework = Odls.FRAMEWORK, name = "spawn", priority = 50)
public final class SpawnOdls implements Odls {
    private final Map<Integer, MemoryPolicy> memory;
    private final @Nullable RankTerminal terminal;

    public SpawnOdls() {
        this(Map.of(), null);
    }

    private SpawnOdls(Map<Integer, MemoryPolicy> memory, @Nullable RankTerminal terminal) {
        this.terminal = terminal;
        this.memory = memory;
    }

    @Override
    public Odls bindingMemory(Map<Integer, MemoryPolicy> byRank) {
        BoundMemory.check(byRank.values());
        return new SpawnOdls(Map.copyOf(byRank), terminal);
    }

    @Override
    public Odls withTerminal(RankTerminal wanted) {
        return new SpawnOdls(memory, wanted);
    }

    @Override
    public LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener) {
        int needed = descriptorsFor(ranks);
        DescriptorLimit.check(needed);
        SpawnedRanks spawned = new SpawnedRanks(node, conditions, listener);
        // Not before its turn, since another job's ranks may still be starting.
        spawned.start(ranks, memory, terminal, () -> DescriptorLimit.reserveWhatFits(needed));
        return spawned;
    }

    @Override
    public boolean passesOnDescriptor(int number) {
        return true;
    }

    @Override
    public void examine(Node node) {
        HostSystem.read(node.environment()).check();
    }

    private static int descriptorsFor(List<RankSpec> ranks) {
        int needed = DescriptorLimit.SPARE;
        for (RankSpec rank : ranks) {
            needed += DescriptorLimit.PER_RANK + (rank.input() == RankSpec.Input.FORWARDED ? 1 : 0);
        }
        return needed;
    }
}
