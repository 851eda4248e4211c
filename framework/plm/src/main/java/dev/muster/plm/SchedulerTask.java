package dev.muster.plm;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the components share that run each daemon as a task of a scheduler's job, with one command for each. */
public final class SchedulerTask {
    /** As plm-ssh declares it. */
    private static final Parameter<String> REMOTE_SHELL = Parameter.text("plm_ssh_agent", "ssh", "The remote shell");

    /**
     * Schedulers send their warnings to every task, and the head passes them on to the ranks. Some end the whole job when
     * a task dies of a signal, so the shell outlives the daemon and ends with a plain status.
     */
    private static final String WRAPPER = "trap \"\" USR1 USR2; trap : HUP INT PIPE TERM; \"$@\"; set -- $?;"
            + " [ $1 -le 128 ] && exit $1; echo \"the daemon died of signal $(($1 - 128))\" >&2; exit 125";

    private SchedulerTask() {}

    /** Returns the scheduler's program: the first that exists of these paths, of which some may be bare names. */
    public static Optional<String> program(Node node, List<String> places) {
        return places.stream().filter(Services.of(node).processes()::exists).findFirst();
    }

    /** Declines if the program is in none of the places, or if the user has named a remote shell to use. */
    public static Optional<String> declines(Node node, List<String> places) {
        if (!node.get(REMOTE_SHELL).equals("ssh")) {
            return Optional.of("plm_ssh_agent names another launcher");
        }
        return program(node, places).isPresent()
                ? Optional.empty()
                : Optional.of("there is no program '" + String.join("' or '", places) + "'");
    }

    /** Returns the command of a launcher that passes its variables on. The head's lists of GPUs would be wrong on another host. */
    public static Command command(Node node, List<String> words) {
        return Command.of(words).withEnvironment(node.environment().removeIf(HostVariables.GPU_LISTS::contains));
    }

    /** Returns the task's words, which no shell may change. Refuses a target that a scheduler cannot serve. */
    public static List<String> words(Node node, Target target, List<String> daemon) {
        String user = target.user();
        if (user != null && !node.environment().text("USER").equals(Optional.of(user))) {
            throw new Refusal(
                    "a scheduler starts no task as another user, such as " + user,
                    "Name the host without a user, or give --mca plm ssh.");
        }
        if (target.host().startsWith("-")) {
            throw new Refusal(
                    "'" + target.host() + "' would be taken for an option", "A host's name cannot start with '-'.");
        }
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", WRAPPER, "muster-task"));
        words.addAll(daemon);
        return words;
    }
}
