package dev.muster.dialect.torchrun;

import static dev.muster.dialect.torchrun.TorchrunOption.LOCAL_ADDR;
import static dev.muster.dialect.torchrun.TorchrunOption.MASTER_ADDR;
import static dev.muster.dialect.torchrun.TorchrunOption.MASTER_PORT;
import static dev.muster.dialect.torchrun.TorchrunOption.NODE_RANK;
import static dev.muster.dialect.torchrun.TorchrunOption.RDZV_BACKEND;
import static dev.muster.dialect.torchrun.TorchrunOption.RDZV_CONF;
import static dev.muster.dialect.torchrun.TorchrunOption.RDZV_ENDPOINT;
import static dev.muster.dialect.torchrun.TorchrunOption.STANDALONE;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.ShellWords;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The options by which the torchruns of several nodes find each other. Muster starts all nodes from one command, so a line that
 * was written to run on each node is refused: it would start the whole job once for each.
 */
final class TorchrunRendezvous {
    private static final String PORT = "hook_torch_port";

    /** A job of several nodes has one of these only if each node runs torchrun. */
    private static final List<TorchrunOption> OF_EACH_NODE = List.of(NODE_RANK, RDZV_ENDPOINT, MASTER_ADDR, LOCAL_ADDR);

    private static final List<TorchrunOption> NOT_NEEDED = List.of(RDZV_BACKEND, RDZV_CONF, MASTER_PORT);

    /** The variables in which launchers tell a task how many they have started. */
    private static final List<String> TASK_COUNTS = List.of(
            "MUSTER_SIZE",
            "OMPI_COMM_WORLD_SIZE",
            "PMI_SIZE",
            "FLUX_JOB_SIZE",
            "JSM_NAMESPACE_SIZE",
            "SLURM_STEP_NUM_TASKS");

    private TorchrunRendezvous() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        for (TorchrunOption option : OF_EACH_NODE) {
            rules.addAll(
                    option == RDZV_ENDPOINT
                            ? option.honouredAs("--mca " + PORT
                                    + " PORT for a static rendezvous. With several nodes it is refused.")
                            : option.accepted(
                                    "One node has no other to find. With several it is refused, since one command starts them all."));
        }
        rules.addAll(RDZV_BACKEND.accepted("Muster starts all nodes, so they need no rendezvous."));
        rules.addAll(RDZV_CONF.accepted("Muster starts all nodes, so they need no rendezvous."));
        rules.addAll(MASTER_PORT.honouredAs("--mca " + PORT + " PORT"));
        return rules;
    }

    /** Refuses a line that is one of several that make up a job. {@code severalNodes} is whether the job may have more than one. */
    static void requireOneCommand(Request request, boolean severalNodes) {
        boolean standalone = STANDALONE.isIn(request);
        for (TorchrunOption option : standalone ? List.<TorchrunOption>of() : OF_EACH_NODE) {
            Use use = option.in(request).orElse(null);
            boolean notFirst =
                    use != null && option == NODE_RANK && !use.text().strip().matches("0+");
            if (use != null && !use.text().isEmpty() && (severalNodes || notFirst)) {
                throw new Refusal(
                        use.name() + " is for a torchrun on each node, and this torchrun starts all nodes itself",
                        equivalent(request));
            }
        }
        Optional<String> tasks = taskCount(request.environment());
        if (tasks.isPresent() && !standalone) {
            throw new Refusal(
                    "torchrun was started as one of several tasks (" + tasks.get()
                            + "), and each would start the whole job",
                    (severalNodes ? "" : "Add --standalone if each task is to run a job of its own. ")
                            + equivalent(request));
        }
    }

    /** As under torchrun, only a static rendezvous has a fixed port: that of its endpoint, or else {@code --master-port}. */
    static void takePort(Request request) {
        boolean isStatic = !STANDALONE.isIn(request)
                && RDZV_BACKEND.text(request, "static").equals("static");
        String endpoint = RDZV_ENDPOINT.text(request, "").strip();
        if (isStatic && endpoint.matches(".*:[0-9]+")) {
            RDZV_ENDPOINT.source(request).add("--mca", PORT, endpoint.substring(endpoint.lastIndexOf(':') + 1));
        } else if (RDZV_ENDPOINT.isIn(request)) {
            RDZV_ENDPOINT.source(request).explainNoEffect("One node has no other to find.");
        }
        if (!MASTER_PORT.isIn(request)) {
            return;
        }
        if (isStatic && endpoint.isEmpty()) {
            MASTER_PORT
                    .source(request)
                    .add("--mca", PORT, MASTER_PORT.text(request, "").strip());
        } else {
            String reason = "is only for a static rendezvous with no --standalone or --rdzv-endpoint";
            MASTER_PORT.source(request).explainNoEffect("It " + reason + ".");
            request.warn("--master-port has no effect, as under torchrun: it " + reason);
        }
    }

    /** Returns the variable that shows the caller to be one of several tasks, with its value. */
    private static Optional<String> taskCount(Environment environment) {
        // Of the tasks of srun --pty, only the first has a user.
        if (environment.text("SLURM_PTY_PORT").isPresent()
                && environment.text("MUSTER_SIZE").isEmpty()
                && environment.text("SLURM_PROCID").orElse("0").equals("0")) {
            return Optional.empty();
        }
        for (String name : TASK_COUNTS) {
            String count = environment.text(name).orElse("");
            if (count.matches("[0-9]+") && !count.matches("0*[01]")) {
                return Optional.of(name + "=" + count);
            }
        }
        return Optional.empty();
    }

    private static String equivalent(Request request) {
        List<Bytes> words = new ArrayList<>(List.of(Bytes.utf8("torchrun")));
        for (String option : List.of("--host", "--hostfile")) {
            for (String value : request.values(option)) {
                words.addAll(List.of(Bytes.utf8(option), Bytes.utf8(value)));
            }
        }
        if (!HostOptions.namesHosts(request) && !HostOptions.hasAllocation(request)) {
            words.addAll(List.of(Bytes.utf8("--hostfile"), Bytes.utf8("FILE")));
        }
        List<String> variables = new ArrayList<>();
        for (TorchrunOption option : TorchrunOption.values()) {
            Use use = option.in(request).orElse(null);
            if (use != null && OF_EACH_NODE.contains(option) && !use.name().startsWith("-")) {
                variables.add(use.name());
            } else if (use != null
                    && use.name().startsWith("-")
                    && !OF_EACH_NODE.contains(option)
                    && !NOT_NEEDED.contains(option)) {
                words.add(Bytes.utf8(option.spelling()));
                words.addAll(use.values());
            }
        }
        words.addAll(request.command());
        return (variables.isEmpty() ? "" : "Unset " + String.join(", ", variables) + ". ")
                + "Run this once, and not under srun, mpirun or ssh: " + ShellWords.join(words);
    }
}
