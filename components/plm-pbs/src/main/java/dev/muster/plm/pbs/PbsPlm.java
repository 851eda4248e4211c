package dev.muster.plm.pbs;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.Plm;
import dev.muster.plm.SchedulerTask;
import dev.muster.plm.Starter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Starts each daemon through the task manager of PBS or Torque, with {@code pbsdsh}. A task's input is /dev/null and its
 * output is the job's, so the briefing goes through a shared folder.
 */
@Provides(framework = Plm.FRAMEWORK, name = "pbs", priority = 40, variable = Pbsdsh.NODE_FILE)
public final class PbsPlm implements Plm {
    private static final Parameter<String> SHARED_FOLDER = Parameter.text(
            "plm_pbs_shared_folder",
            "",
            "A folder that all hosts share, for the daemons' private briefings; by default the home folder");

    /** One pbs_mom serves every pbsdsh of this host in turn. */
    private static final int CONCURRENCY = 32;

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(SHARED_FOLDER);
    }

    @Override
    public Optional<String> declines(Node node) {
        for (String name : List.of("PBS_JOBID", "PBS_ENVIRONMENT")) {
            if (node.environment().text(name).isEmpty()) {
                return Optional.of(name + " is not set");
            }
        }
        return SchedulerTask.declines(node, places(node));
    }

    private static List<String> places(Node node) {
        List<String> places = new ArrayList<>(List.of("pbsdsh"));
        places.add(node.environment().text("PBS_EXEC").orElse("/opt/pbs") + "/bin/pbsdsh");
        return places;
    }

    @Override
    public boolean fallsBack() {
        return true;
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        String folder = node.get(SHARED_FOLDER).isEmpty()
                ? node.environment().text("HOME").orElse("")
                : node.get(SHARED_FOLDER);
        if (folder.isEmpty()) {
            throw new Refusal("HOME is not set", "Name a folder that all hosts share in plm_pbs_shared_folder.");
        }
        return CommandStarter.builder(node, command, listener)
                .withoutInput(Path.of(folder))
                .launcherWaits()
                .concurrency(CONCURRENCY)
                .remedy(
                        "Check that 'pbsdsh -n 1 -- /bin/true' works in this job, and that Muster is at the same path there."
                                + " A task's errors go to the job's error file. plm_pbs_shared_folder names the folder for briefings.")
                .build(new Pbsdsh(
                        node, SchedulerTask.program(node, places(node)).orElse("pbsdsh")));
    }
}
