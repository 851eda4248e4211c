package dev.muster.runtime.daemon;

import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankTerminal;
import dev.muster.odls.WrappingOdls;
import dev.muster.runtime.Frameworks;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One launch by a {@link WrappingOdls}, with the built-in odls beneath it. */
final class WrappedSpawn implements Odls {
    private final WrappingOdls wrapper;
    private final Odls spawn;
    private @Nullable LocalRanks started;

    private WrappedSpawn(WrappingOdls wrapper, Odls spawn) {
        this.wrapper = wrapper;
        this.spawn = spawn;
    }

    /** Returns the odls for a launch: the selected one, put around spawn if it asks for that. */
    static Odls select(Selector selector) {
        Selector.Chosen<Odls> chosen = selector.one(Frameworks.ODLS);
        return chosen.component() instanceof WrappingOdls wrapper
                ? new WrappedSpawn(wrapper, selector.required(Frameworks.ODLS, "spawn", "odls-" + chosen.name()))
                : chosen.component();
    }

    @Override
    public LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener) {
        try {
            return wrapper.around(this::spawnOnce).launch(node, conditions, ranks, listener);
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            if (started == null) {
                throw e;
            }
            // Thrown here, it would have the next component start every rank again.
            node.loop().post(() -> {
                throw e;
            });
            return started;
        }
    }

    @Override
    public Odls bindingMemory(Map<Integer, MemoryPolicy> byRank) {
        return new WrappedSpawn(wrapper, spawn.bindingMemory(byRank));
    }

    @Override
    public Odls withTerminal(RankTerminal terminal) {
        return new WrappedSpawn(wrapper, spawn.withTerminal(terminal));
    }

    @Override
    public boolean passesOnDescriptor(int number) {
        return wrapper.passesOnDescriptor(number) && spawn.passesOnDescriptor(number);
    }

    @Override
    public void examine(Node node) {
        wrapper.examine(node);
        spawn.examine(node);
    }

    private LocalRanks spawnOnce(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener) {
        if (started != null) {
            throw new IllegalStateException("spawn may be called only once for a launch");
        }
        started = spawn.launch(node, conditions, ranks, listener);
        return started;
    }
}
