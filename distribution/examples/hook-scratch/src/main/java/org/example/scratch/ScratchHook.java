package org.example.scratch;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.hook.Hook;
import dev.muster.hook.HookPrograms;
import dev.muster.hook.HookedJob;
import dev.muster.hook.NodeSteps;
import dev.muster.services.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Gives each job a private folder on each of its nodes, as its ranks' TMPDIR, and removes it however the job ends. */
@Provides(framework = Hook.FRAMEWORK, name = "scratch", priority = 60)
public final class ScratchHook implements Hook {
    private static final Parameter<String> ROOT =
            Parameter.text("hook_scratch_root", "/tmp", "The absolute path under which each job gets its folder");

    public ScratchHook() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ROOT);
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        Path root = Path.of(node.get(ROOT));
        // With the host in its name, it also works where the nodes share the root.
        Path folder = root.resolve("job-" + job.id() + "-" + job.host());
        Command remove = Command.of(List.of("rm", "-rf", "--", folder.toString()));

        steps.prolog(() -> {
            if (!root.isAbsolute() || !Files.isDirectory(root) || !Files.isWritable(root)) {
                throw new Refusal(
                        "there is no scratch space at " + root,
                        "Set hook_scratch_root to the absolute path of a folder that you can write to.");
            }
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        });
        steps.eachRank(rank -> rank.environment().set("TMPDIR", folder.toString()));
        steps.epilog(_ -> HookPrograms.run(node, remove, "Remove " + folder + " by hand."), remove);
    }
}
