package dev.muster.ras;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** Decides which hosts and slots a job has. The first component that applies serves the run. */
@ConsumerType
public interface Ras extends Component {
    String FRAMEWORK = "ras";

    /**
     * Returns the job's hosts in order, or none if this component does not apply. The runtime adds up repeated hosts,
     * narrows the list to what each program names, and refuses a named host that is not in it. So a component that
     * reads a scheduler's allocation can ignore {@code programs}.
     *
     * @param programs what the user named for each program of the job
     */
    List<Host> allocate(Node node, List<NamedHosts> programs);

    /** Begins to follow the scheduler's job in which the head runs. Only the first component that does not decline is asked. */
    default Optional<SchedulerJob> follow(Node node, SchedulerJob.Listener listener) {
        return Optional.empty();
    }
}
