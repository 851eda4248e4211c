package dev.muster.errmgr;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** Decides what a failure leads to. One component serves a job and all that it spawns, on the head. */
@ConsumerType
public interface Errmgr extends Component {
    String FRAMEWORK = "errmgr";

    /** Returns what is to be told of each failure, until the job is ending. */
    Consumer<Failure> open(Node node, JobControl job);

    /** Whether it may let a job go on. The job then does not end while the fate of a failed rank is open. */
    default boolean survivesFailures() {
        return false;
    }

    /** Whether it may start ranks again. The head then keeps the job's standard input for them. */
    default boolean restartsRanks() {
        return survivesFailures();
    }
}
