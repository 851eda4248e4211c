package dev.muster.plm.sge;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.Plm;
import dev.muster.plm.SchedulerTask;
import dev.muster.plm.Starter;
import dev.muster.plm.Symptom;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts each daemon as a task of the Grid Engine job, with {@code qrsh -inherit}. */
@Provides(framework = Plm.FRAMEWORK, name = "sge", priority = 30, variable = "PE_HOSTFILE")
public final class SgePlm implements Plm {
    private static final String REFUSED = "didn't accept task";
    private static final String NO_SLOT =
            "Grid Engine runs at most one task for each slot on a host, and each run takes one."
                    + " Check that control_slaves is TRUE in 'qconf -sp $PE', and that other runs leave a slot there.";

    /** The task of a run that has just ended holds its slot until the execution daemon has noticed. */
    private static final int ATTEMPTS = 4;

    @Override
    public Optional<String> declines(Node node) {
        Environment variables = node.environment();
        if (variables.text("JOB_ID").isEmpty()) {
            return Optional.of("JOB_ID is not set");
        }
        // Grid Engine sets this only where it takes tasks. qconf would tell too, but not on every execution host.
        if (variables.text("SGE_RSH_COMMAND").isEmpty()) {
            return Optional.of("the parallel environment has control_slaves off, for SGE_RSH_COMMAND is not set");
        }
        return SchedulerTask.declines(node, places(variables));
    }

    /** A job's PATH seldom has Grid Engine's programs. */
    private static List<String> places(Environment variables) {
        List<String> places = new ArrayList<>(List.of("qrsh"));
        variables.text("SGE_BINARY_PATH").ifPresent(folder -> places.add(folder + "/qrsh"));
        variables
                .text("SGE_ROOT")
                .flatMap(root -> variables.text("ARC").map(kind -> root + "/bin/" + kind + "/qrsh"))
                .ifPresent(places::add);
        return places;
    }

    @Override
    public boolean fallsBack() {
        return true;
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        List<String> qrsh = new ArrayList<>();
        // If qrsh is killed, so is its task, and Grid Engine then deletes the whole job. In a session of its own it is
        // spared, and ends with its daemon when the input does.
        if (Services.of(node).processes().exists("setsid")) {
            qrsh.addAll(List.of("setsid", "-w"));
        }
        qrsh.add(SchedulerTask.program(node, places(node.environment())).orElse("qrsh"));
        qrsh.addAll(List.of("-inherit", "-noshell"));
        return CommandStarter.builder(node, command, listener)
                .named("qrsh")
                .retryingOn(REFUSED, ATTEMPTS)
                .remedy(
                        "Check that 'qrsh -inherit HOST true' works in this job, and that Muster is at the same path there.")
                .symptoms(List.of(new Symptom(REFUSED, "qrsh", NO_SLOT)))
                .build((target, daemon) -> {
                    List<String> words = new ArrayList<>(qrsh);
                    words.add(target.host());
                    words.addAll(SchedulerTask.words(node, target, daemon));
                    return Command.of(words);
                });
    }
}
