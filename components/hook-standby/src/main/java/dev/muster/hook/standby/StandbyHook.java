package dev.muster.hook.standby;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.hook.Hook;
import dev.muster.hook.HookSteps;
import dev.muster.hook.HookedJob;
import dev.muster.hook.NodeSteps;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Shortens the restarts of a Python job: each rank has a standby, which has done the script's first imports already. */
@Provides(framework = Hook.FRAMEWORK, name = "standby", priority = 10)
public final class StandbyHook implements Hook {
    private static final Parameter<String> PACKAGES = Parameter.text(
            "hook_standby_packages",
            "",
            "The Python packages that a standby for each rank imports ahead of a restart, such as numpy,torch");
    private static final Parameter<Duration> DELAY =
            Parameter.seconds("hook_standby_delay", 30, "How long after a restart the next standbys start");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PACKAGES, DELAY);
    }

    @Override
    public void onHead(Node node, HookedJob job, HookSteps steps) {
        packages(node);
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        NodeStandbys standbys = new NodeStandbys(node, packages(node), node.get(DELAY));
        steps.eachRank(rank -> {
            if (rank.localRank() == 0) {
                standbys.check();
            }
        });
        steps.aroundOdls(standbys::around);
        steps.epilog(_ -> standbys.close());
    }

    private static List<String> packages(Node node) {
        List<String> names =
                Stream.of(node.get(PACKAGES).split(",", -1)).map(String::strip).toList();
        if (!names.stream().allMatch(name -> name.matches("[A-Za-z_]\\w*"))) {
            throw new Refusal(
                    PACKAGES.name() + " is '" + node.get(PACKAGES) + "', which is no list of top-level packages",
                    "Give the names by which Python imports them, as in --mca " + PACKAGES.name() + " numpy,torch.");
        }
        return names;
    }
}
