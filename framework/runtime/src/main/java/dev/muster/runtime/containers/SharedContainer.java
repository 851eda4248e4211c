package dev.muster.runtime.containers;

import dev.muster.core.Refusal;
import dev.muster.odls.RankSpec;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Who has a daemon's container of {@code apptainer --sharens}. Apptainer keeps one for each parent process, and a rank that
 * asks for another image or other mounts gets the first one without a word. All ranks of a daemon have the same parent.
 */
public final class SharedContainer {
    private final Set<Integer> launches = new HashSet<>();
    private String owner = "";
    private String image = "";
    private List<String> options = List.of();

    /** Notes a rank that is about to start, and refuses one that would get a container which is not its own. */
    public void enter(int launch, String job, RankSpec rank) {
        ApptainerCall call = ApptainerCall.in(rank.command()).orElse(null);
        if (call == null
                || (!call.options().contains("--sharens")
                        && ApptainerCall.variableFor("SHARENS", rank.environment())
                                .isEmpty())) {
            return;
        }
        String wanted = call.image().contains("://")
                ? call.image()
                : Path.of(rank.directory().toString())
                        .resolve(call.image())
                        .normalize()
                        .toString();
        if (!launches.isEmpty()) {
            String problem = call.runtime() + " --sharens would run " + wanted;
            if (!owner.equals(job)) {
                throw refusal(problem + " in the container of another job", "have each such job fill its hosts' slots");
            } else if (!image.equals(wanted)) {
                throw refusal(problem + " in the container of " + image, "give each image its own hosts");
            } else if (!options.equals(call.options())) {
                throw refusal(problem + " with the options of another program", "give all programs the same options");
            }
        }
        options = call.options();
        owner = job;
        image = wanted;
        launches.add(launch);
    }

    private static Refusal refusal(String problem, String otherRemedy) {
        return new Refusal(
                problem + ", since a host's ranks all share one container",
                "Leave --sharens out, or " + otherRemedy + ".");
    }

    /** Nothing is left of the launch's ranks. */
    public void leave(int launch) {
        launches.remove(launch);
    }
}
