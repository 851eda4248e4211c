package dev.muster.runtime.containers;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who has a daemon's container of {@code apptainer --sharens}. Apptainer keeps one for each parent process, and a rank that
 * asks for another image gets the first one without a word. All ranks of a daemon have the same parent.
 */
public final class SharedContainer {
    private final Set<Integer> launches = new HashSet<>();
    private @Nullable ApptainerCall running;
    private String owner = "";

    /** Notes a rank that is about to start, and refuses one that would get a container which is not its own. */
    public void enter(int launch, String namespace, List<Bytes> command, Environment environment) {
        ApptainerCall call = ApptainerCall.in(command).orElse(null);
        if (call == null
                || (!call.options().contains("--sharens")
                        && ApptainerCall.variableFor("SHARENS", environment).isEmpty())) {
            return;
        }
        if (running != null && !(owner.equals(namespace) && running.image().equals(call.image()))) {
            boolean ownJob = owner.equals(namespace);
            throw new Refusal(
                    call.runtime() + " --sharens would run " + call.image() + " in the container of "
                            + (ownJob ? running.image() : "another job") + ", since a host's ranks all share one",
                    "Leave --sharens out, or "
                            + (ownJob ? "give each image its own hosts." : "run one such job at a time on a host."));
        }
        running = call;
        owner = namespace;
        launches.add(launch);
    }

    /** Nothing is left of the launch's ranks. */
    public void leave(int launch) {
        if (launches.remove(launch) && launches.isEmpty()) {
            running = null;
        }
    }
}
