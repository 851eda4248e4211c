package dev.muster.stacks;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** One way to see where a running rank is. For each rank, a daemon asks those that apply in turn, until one gives a stack. */
@ConsumerType
public interface Stacks extends Component {
    String FRAMEWORK = "stacks";

    /** The language of a component that shows only what the kernel knows, and no calls. */
    String NO_LANGUAGE = "";

    /** The language of a component that shows machine code. */
    String NATIVE = "native";

    /** The code whose calls it shows, such as "Python" or {@link #NATIVE}. */
    String language();

    /** Whether the process runs such code. It must be quick. */
    boolean applies(RankProgram process);

    /**
     * Starts to read the stacks without blocking, or refuses. The process must run on afterwards, however the reading ends.
     *
     * @return what stops the reading when its time is up; the listener hears nothing after that
     */
    Runnable read(Node node, RankProgram process, Listener listener);

    /**
     * Hears one of these, on a later turn of the loop. Ranks with the same trouble are listed together, so a refusal names no
     * process or host.
     */
    @ProviderType
    interface Listener {
        /** Takes a stack for each thread, that of the main thread first. */
        void found(List<ThreadStack> threads);

        void failed(Refusal why);

        /** The user hears of this only if no other component has a tool for the language. */
        void notInstalled(Refusal why);
    }
}
