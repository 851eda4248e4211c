package dev.muster.ess.slurm;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.ess.Ess;
import dev.muster.ess.LauncherVariables;
import dev.muster.ess.Membership;
import dev.muster.ess.StaticJobs;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** A task of a step that plain srun started. */
@Provides(framework = Ess.FRAMEWORK, name = "slurm", priority = 20, variable = "SLURM_STEP_ID")
public final class SlurmEss implements Ess {
    private static final String NODES = "SLURM_STEP_NODELIST";
    private static final String COUNTS = "SLURM_STEP_TASKS_PER_NODE";
    private static final String SIZE = "SLURM_STEP_NUM_TASKS";
    private static final String DISTRIBUTION = "SLURM_DISTRIBUTION";
    private static final String LOCAL_TASKS = "SLURM_GTIDS";
    private static final String RESERVED_PORTS = "SLURM_STEP_RESV_PORTS";
    private static final String REMEDY =
            "Give srun -m block, -m cyclic or -m plane=N, or start the job with 'muster run'.";

    @Override
    public Optional<String> declines(Node node) {
        return new LauncherVariables(node.environment()).inSlurmStep()
                ? Optional.empty()
                : Optional.of("srun did not start this process");
    }

    @Override
    public Membership open(Node node) {
        LauncherVariables variables = new LauncherVariables(node.environment());
        String name = "slurm-" + variables.text("SLURM_JOB_ID", "the job's number") + "."
                + variables.text("SLURM_STEP_ID", "the step's number");
        int size = variables.number(SIZE, 1, LauncherVariables.MAX_RANKS, "the number of tasks");
        List<String> nodes = variables.hosts(NODES);
        int[] counts = variables.counts(COUNTS, nodes.size(), NODES);
        long total = Arrays.stream(counts).asLongStream().sum();
        if (total != size) {
            throw new Refusal(
                    SIZE + " is " + size + ", and " + COUNTS + " adds up to " + total,
                    "Leave srun's variables as they are, and use a step that is not heterogeneous.");
        }
        TaskMap map = StaticJobs.deal(size, counts, nodes.size() == 1 ? size : tasksPerTurn(variables));
        int rank = variables.number("SLURM_PROCID", 0, size - 1, "this task's rank");
        checkOwnNode(variables, map, rank);
        boolean reserved = !variables.has(StaticJobs.PORTS) && variables.has(RESERVED_PORTS);
        return StaticJobs.join(
                node,
                new Namespace(name, nodes, map, List.of(size), size),
                rank,
                reserved ? RESERVED_PORTS : StaticJobs.PORTS);
    }

    /** srun sets the variable only when asked for a distribution. What follows a colon concerns sockets and cores. */
    private static int tasksPerTurn(LauncherVariables variables) {
        String distribution = variables.optional(DISTRIBUTION).orElse("block");
        return switch (distribution.toLowerCase(Locale.ROOT).split("[:,=]", 2)[0]) {
            case "block", "*", "", "unknown", "pack", "nopack" -> Integer.MAX_VALUE;
            case "cyclic" -> 1;
            case "plane" ->
                variables.number("SLURM_DIST_PLANESIZE", 1, LauncherVariables.MAX_RANKS, "the size of a plane");
            default ->
                throw new Refusal(
                        DISTRIBUTION + " is '" + distribution + "', from which no task can tell where the others are",
                        REMEDY);
        };
    }

    /** Slurm tells a task where its own node's tasks are, which shows a map that was worked out wrongly. */
    private static void checkOwnNode(LauncherVariables variables, TaskMap map, int rank) {
        int node = map.nodeOf(rank);
        int[] ranks = map.ranksOn(node);
        StringJoiner tasks = new StringJoiner(",");
        for (int task : ranks) {
            tasks.add(Integer.toString(task));
        }
        expect(variables, "SLURM_NODEID", Integer.toString(node), rank);
        expect(variables, "SLURM_LOCALID", Integer.toString(Arrays.binarySearch(ranks, rank)), rank);
        expect(variables, LOCAL_TASKS, tasks.toString(), rank);
    }

    private static void expect(LauncherVariables variables, String name, String expected, int rank) {
        String actual = variables.optional(name).orElse(expected);
        if (!actual.equals(expected)) {
            throw new Refusal(
                    name + " is " + actual + " for task " + rank + ", and by " + DISTRIBUTION + " and " + COUNTS
                            + " it would be " + expected,
                    REMEDY);
        }
    }
}
