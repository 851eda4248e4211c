package dev.muster.rmaps.seq;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Program;
import dev.muster.rmaps.Rmaps;
import java.util.List;
import java.util.Optional;

/** Follows the lines of the hostfile in order, whatever the slots: once with one rank each, or round and round. */
@Provides(framework = Rmaps.FRAMEWORK, name = "seq", priority = 6)
public final class SeqRmaps implements Rmaps {
    @Override
    public List<String> policies() {
        return List.of("seq", "cycle", "cycle=N");
    }

    /** It takes a job with no policy too, so that {@code --mca rmaps seq} is enough. */
    @Override
    public Optional<Mapper> open(Node node, Policy policy) {
        String first = policy.mapBy().isEmpty() ? "" : policy.mapBy().getFirst();
        if (first.split("=", 2)[0].equals(Cycle.NAME) && policy.file().isEmpty()) {
            return Optional.of(new Cycle(policy.mapBy()));
        }
        boolean ours = List.of("", "seq", "sequential").contains(String.join(":", policy.mapBy()));
        return ours && policy.file().isEmpty() ? Optional.of(new LineByLine()) : Optional.empty();
    }

    private static final class LineByLine implements Mapper {
        @Override
        public Slots slots() {
            return Slots.IGNORED;
        }

        @Override
        public void map(Program program) {
            List<Integer> lines = program.unusedMentions();
            int ranks = program.ranks().orElse(Math.max(1, lines.size()));
            if (ranks > lines.size()) {
                throw new Refusal(
                        "seq takes one line of the host list per rank: it needs " + ranks + ", and has " + lines.size()
                                + " left",
                        "Add lines to the hostfile, or ask for fewer ranks with -n.");
            }
            program.requireRoomFor(lines.subList(0, ranks));
            lines.subList(0, ranks).forEach(program::place);
        }
    }
}
