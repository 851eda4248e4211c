package dev.muster.runtime.stacks;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.stacks.StackMessages.LaunchStacks;
import dev.muster.runtime.stacks.StackMessages.TakeStacks;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The head's side of taking the stacks of one launch. Requests are served one after the other. */
public final class StackCollector {
    private record Question(StackRequest request, Consumer<SampledLaunch> asker) {}

    private final LaunchChannel channel;
    private final LaunchSpec spec;
    private final IntPredicate isLost;
    private final Queue<Question> questions = new ArrayDeque<>();
    private int nextId;

    public StackCollector(LaunchChannel channel, LaunchSpec spec, IntPredicate isLost) {
        this.channel = channel;
        this.spec = spec;
        this.isLost = isLost;
        channel.typed().listen(LaunchStacks.class, (_, answer) -> answered(answer.table()));
    }

    public void collect(StackRequest request, Consumer<SampledLaunch> asker) {
        questions.add(new Question(request, asker));
        if (questions.size() == 1) {
            ask();
        }
    }

    private void ask() {
        Ranges members = Ranges.of(
                Arrays.stream(spec.daemons().toArray()).filter(isLost.negate()).toArray());
        channel.typed().sendToHead(new TakeStacks(nextId++, questions.element().request, members, false));
    }

    private void answered(Bytes encoded) {
        Question question = questions.poll();
        if (question == null) {
            return;
        }
        if (!questions.isEmpty()) {
            ask();
        }
        StackTable table = new StackTable();
        table.merge(encoded);
        Ranges silent =
                Ranges.of(Arrays.stream(spec.daemons().without(table.daemons()).toArray())
                        .filter(isLost.negate())
                        .boxed()
                        .flatMap(daemon -> spec.ranksOf(daemon).stream())
                        .toList());
        question.asker.accept(new SampledLaunch(spec, table.ranks(spec::ranksOf), silent));
    }

    /** The launch is over, so those who still wait learn that none of its ranks runs. */
    public void close() {
        for (Question question; (question = questions.poll()) != null; ) {
            question.asker.accept(new SampledLaunch(spec, Map.of(), Ranges.NONE));
        }
    }
}
