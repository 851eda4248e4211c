package dev.muster.stacks;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** One way to see where a running rank is. For each rank, a daemon asks those that apply in turn, until one gives a stack. */
@ConsumerType
public interface Stacks extends Component {
    String FRAMEWORK = "stacks";

    /** The language of a component that shows only what the kernel knows, and no calls. */
    String NO_LANGUAGE = "";

    /** The language of a component that shows machine code. */
    String NATIVE = "native";

    /**
     * The code whose calls it shows, such as "Python" or {@link #NATIVE}. The user hears why a component failed unless another one of
     * its language then succeeds.
     */
    String language();

    /** Whether the process runs such code. It must be quick. */
    boolean applies(RankProgram process);

    /**
     * Starts to read the stacks without blocking, or refuses. One of the callbacks comes on a later turn of the loop. The
     * process must run on afterwards, however the reading ends.
     *
     * @param found gets a stack for each thread, that of the main thread first
     * @param failed gets words that are the same for all ranks with the same trouble, so they name no process or host
     * @return what stops the reading when its time is up; no callback follows that
     */
    Runnable read(Node node, RankProgram process, Consumer<List<ThreadStack>> found, Consumer<Refusal> failed);
}
