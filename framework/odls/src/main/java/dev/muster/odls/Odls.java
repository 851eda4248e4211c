package dev.muster.odls;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** Starts and ends the ranks of one node. One component serves a run. */
@ConsumerType
public interface Odls extends Component {
    String FRAMEWORK = "odls";

    /** Begins to start the ranks, or refuses before any has started. The listener is called later, on the loop. */
    LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener);

    /**
     * Whether a rank also has its PMI socket under this number, if {@code PMI_FD} in its variables names it. Every odls passes
     * the socket on as 3, and {@code PMI_FD} is 3 where this returns false.
     */
    default boolean passesOnDescriptor(int number) {
        return number == 3;
    }

    /**
     * Returns the odls for a launch whose ranks, by their numbers, are to have these memory policies. It refuses if it cannot give
     * them, as the default does. Muster calls it only for a job with {@code --bind-memory}, and never on a {@link WrappingOdls}.
     */
    default Odls bindingMemory(Map<Integer, MemoryPolicy> byRank) {
        throw new Refusal("the odls component cannot bind memory", "Drop --bind-memory, or give --mca odls spawn.");
    }

    /**
     * Returns the odls for a launch in which one rank is to have a controlling terminal. It refuses if it cannot give one, as the
     * default does. Muster calls it only for a job with {@code --tty}, on that rank's node, and never on a {@link WrappingOdls}.
     */
    default Odls withTerminal(RankTerminal terminal) {
        throw new Refusal("the odls component cannot give a rank a terminal", "Drop --tty, or give --mca odls spawn.");
    }
}
