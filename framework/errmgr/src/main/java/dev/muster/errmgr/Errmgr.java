package dev.muster.errmgr;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** Decides what a failure leads to. One component serves a job, on the head. */
@ConsumerType
public interface Errmgr extends Component {
    String FRAMEWORK = "errmgr";

    /** Returns what is to be told of each failure, until the job is ending. */
    Consumer<Failure> open(Node node, JobControl job);

    /** Whether it may let a job go on. The head then starts every daemon itself, so that none hangs on another. */
    default boolean survivesFailures() {
        return false;
    }
}
