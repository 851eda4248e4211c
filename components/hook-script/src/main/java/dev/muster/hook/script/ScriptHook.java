package dev.muster.hook.script;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.hook.Hook;
import dev.muster.hook.HookSteps;
import dev.muster.hook.HookedJob;
import dev.muster.hook.NodeSteps;
import java.util.List;
import java.util.Optional;

/** Runs the programs that its parameters name. The user's own have further parameters, since a site may lock the others. */
@Provides(framework = Hook.FRAMEWORK, name = "script", priority = 50)
public final class ScriptHook implements Hook {
    private static final Parameter<String> HEAD_PROLOG =
            program("head_prolog", "Runs on the head before a job, and before the nodes' prologs");
    private static final Parameter<String> HEAD_EPILOG =
            program("head_epilog", "Runs on the head after a job, and after the nodes' epilogs");
    private static final Parameter<String> PROLOG = program("prolog", "Runs before a job on each node that has ranks");
    private static final Parameter<String> EPILOG = program("epilog", "Runs after a job on each of those nodes");
    private static final Parameter<String> WRAPPER =
            program("wrapper", "Starts in place of each rank, with the rank's command as its arguments");
    private static final Parameter<String> USER_PROLOG =
            program("user_prolog", "Runs on each node after hook_script_prolog, which a site may have locked");
    private static final Parameter<String> USER_EPILOG =
            program("user_epilog", "Runs on each node before hook_script_epilog");
    private static final Parameter<String> USER_WRAPPER =
            program("user_wrapper", "Wraps each rank inside hook_script_wrapper");

    private static final List<Parameter<String>> OF_NODES =
            List.of(PROLOG, EPILOG, WRAPPER, USER_PROLOG, USER_EPILOG, USER_WRAPPER);

    private static Parameter<String> program(String name, String help) {
        return Parameter.text("hook_script_" + name, "", help);
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PROLOG, EPILOG, WRAPPER, HEAD_PROLOG, HEAD_EPILOG, USER_PROLOG, USER_EPILOG, USER_WRAPPER);
    }

    @Override
    public void examine(Node node) {
        for (Parameter<String> parameter : OF_NODES) {
            Script.examine(node, parameter);
        }
        if (node.self().rank() == 0) {
            Script.examine(node, HEAD_PROLOG);
            Script.examine(node, HEAD_EPILOG);
        }
    }

    @Override
    public void onHead(Node node, HookedJob job, HookSteps steps) {
        addPair(Script.of(node, job, HEAD_PROLOG), Script.of(node, job, HEAD_EPILOG), steps);
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        addPair(Script.of(node, job, PROLOG), Script.of(node, job, EPILOG), steps);
        addPair(Script.of(node, job, USER_PROLOG), Script.of(node, job, USER_EPILOG), steps);
        for (Parameter<String> parameter : List.of(WRAPPER, USER_WRAPPER)) {
            Script.of(node, job, parameter).ifPresent(wrapper -> {
                steps.prolog(wrapper::find);
                steps.eachRank(rank -> rank.wrap(List.of(Bytes.utf8(wrapper.path()))));
            });
        }
    }

    private static void addPair(Optional<Script> prolog, Optional<Script> epilog, HookSteps steps) {
        epilog.ifPresent(script -> {
            // A job that could not be cleaned up after must not begin.
            steps.prolog(script::find);
            steps.epilog(script::runAfter, script.commandIfKilled());
        });
        prolog.ifPresent(script -> steps.prolog(script::runBefore));
    }
}
