package dev.muster.runtime.stacks;

import dev.muster.core.Ranges;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.stacks.StackMessages.FinishStacks;
import dev.muster.runtime.stacks.StackMessages.LaunchStacks;
import dev.muster.runtime.stacks.StackMessages.TakeStacks;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The head's side of taking the stacks of one launch. */
public final class StackCollector {
    private final LaunchChannel channel;
    private final LaunchSpec spec;
    private final IntPredicate isLost;
    private final Map<Integer, Consumer<SampledLaunch>> askers = new TreeMap<>();
    private int nextId;

    public StackCollector(LaunchChannel channel, LaunchSpec spec, IntPredicate isLost) {
        this.channel = channel;
        this.spec = spec;
        this.isLost = isLost;
        channel.typed().listen(LaunchStacks.class, (_, answer) -> answered(answer));
    }

    /** Returns what has the daemons answer at once, with the samples that they have. */
    public Runnable collect(StackRequest request, Consumer<SampledLaunch> asker) {
        int id = nextId++;
        askers.put(id, asker);
        Ranges members = Ranges.of(
                Arrays.stream(spec.daemons().toArray()).filter(isLost.negate()).toArray());
        channel.typed().sendToHead(new TakeStacks(id, request, members, false));
        return () -> {
            if (askers.containsKey(id)) {
                channel.typed().broadcast(new FinishStacks(id));
            }
        };
    }

    private void answered(LaunchStacks answer) {
        Consumer<SampledLaunch> asker = askers.remove(answer.id());
        if (asker == null) {
            return;
        }
        StackTable table = new StackTable();
        table.merge(answer.table());
        Ranges silent =
                Ranges.of(Arrays.stream(spec.daemons().without(table.daemons()).toArray())
                        .filter(isLost.negate())
                        .boxed()
                        .flatMap(daemon -> spec.ranksOf(daemon).stream())
                        .toList());
        asker.accept(new SampledLaunch(spec, table.ranks(spec::ranksOf), silent));
    }

    /** The launch is over, so those who still wait learn that none of its ranks runs. */
    public void close() {
        List<Consumer<SampledLaunch>> waiting = List.copyOf(askers.values());
        askers.clear();
        waiting.forEach(asker -> asker.accept(new SampledLaunch(spec, Map.of(), Ranges.NONE)));
    }
}
