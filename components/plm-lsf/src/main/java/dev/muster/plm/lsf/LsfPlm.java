package dev.muster.plm.lsf;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.Plm;
import dev.muster.plm.SchedulerTask;
import dev.muster.plm.Starter;
import dev.muster.services.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts each daemon as a task of the LSF job, with {@code blaunch}. Like ssh, that carries the streams and runs a shell. */
@Provides(framework = Plm.FRAMEWORK, name = "lsf", priority = 20, variable = "LSB_MCPU_HOSTS")
public final class LsfPlm implements Plm {
    /** Each blaunch first registers with the one RES of this host. */
    private static final int CONCURRENCY = 32;

    @Override
    public Optional<String> declines(Node node) {
        return node.environment().text("LSB_JOBID").isEmpty()
                ? Optional.of("LSB_JOBID is not set")
                : SchedulerTask.declines(node, places(node));
    }

    private static List<String> places(Node node) {
        List<String> places = new ArrayList<>(List.of("blaunch"));
        node.environment().text("LSF_BINDIR").ifPresent(folder -> places.add(folder + "/blaunch"));
        return places;
    }

    @Override
    public boolean fallsBack() {
        return true;
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        String blaunch = SchedulerTask.program(node, places(node)).orElse("blaunch");
        return CommandStarter.builder(node, command, listener)
                .concurrency(CONCURRENCY)
                .remedy(
                        "Check that 'echo hello | blaunch HOST cat' works in this job, and that Muster is at the same path there.")
                .build((target, daemon) -> SchedulerTask.command(
                        node,
                        List.of(
                                blaunch,
                                target.host(),
                                "exec " + Command.of(SchedulerTask.words(node, target, daemon)))));
    }
}
