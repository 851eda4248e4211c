package dev.muster.runtime.daemon;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.ras.SlurmComponent;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives ranks the variables of the Slurm job and of their own node, and none of a step. */
final class SlurmVariables {
    private static final String NODE_NAME = "SLURMD_NODENAME";
    private static final String NODE_ID = "SLURM_NODEID";

    /** From these a library would take a rank for a task of the step or batch script that Muster runs in. */
    private static final List<String> OF_A_TASK = List.of(
            "SLURM_STEP",
            "SLURM_PROCID",
            "SLURM_LOCALID",
            "SLURM_GTIDS",
            "SLURM_TASK_PID",
            "SLURM_SRUN_",
            "SLURM_LAUNCH_NODE_IPADDR",
            "SLURM_CPU_BIND",
            "SLURM_PMI");

    /** In the daemons' step these tell its shape and srun's options, and would steer an srun that a rank runs. */
    private static final String OF_THE_DAEMONS =
            "SRUN_.*|SLURM_(NTASKS|NPROCS|NNODES|NODELIST|TASKS_PER_|CPUS_PER_|TRES_"
                    + "|JOB_(NAME|NODELIST|NUM_NODES|CPUS_PER_NODE)|DIST|HET_|PACK_|SUBMIT_|RLIMIT_|UMASK|PRIO_PROCESS|LABELIO"
                    + "|MEM_|MPI_TYPE|OVER|THREADS_PER_CORE|EXPORT_ENV|KILL_BAD_EXIT|NO_KILL|WAIT|STDINMODE|OOM_KILL_STEP"
                    + "|SCRIPT_CONTEXT).*";

    private static final Set<String> OF_A_NODE = Set.of(
            NODE_NAME,
            NODE_ID,
            "SLURM_CPUS_ON_NODE",
            "SLURM_GPUS_ON_NODE",
            "SLURM_SHARDS_ON_NODE",
            "SLURM_JOB_GPUS",
            "SLURM_STEP_GPUS",
            "SLURM_TOPOLOGY_ADDR",
            "SLURM_TOPOLOGY_ADDR_PATTERN");

    private SlurmVariables() {}

    /** Takes out the variables of the step or batch script in which Muster runs. */
    static void dropEnclosingTask(Environment variables) {
        if (isInJob(variables)) {
            variables.removeIf(SlurmVariables::isOfATask);
        }
    }

    /** Puts a daemon's own variables about its node in the place of the head's. */
    static void describeNode(Environment ranks, Environment ofJob, Environment own) {
        if (!isInJob(ofJob)) {
            return;
        }
        if (!nameOneNode(ofJob, own)) {
            ranks.removeIf(OF_A_NODE::contains);
        }
        Optional<String> name = own.text(NODE_NAME);
        if (name.isPresent()) {
            ranks.setAll(own.copy().removeIf(other -> !OF_A_NODE.contains(other)))
                    // The daemon's own counts only the nodes of its step.
                    .set(NODE_ID, nodes(ofJob).indexOf(name.get()));
        }
    }

    private static List<String> nodes(Environment ofJob) {
        Set<String> nodes = new LinkedHashSet<>();
        try {
            SlurmComponent.all(ofJob).forEach(component -> nodes.addAll(component.nodes()));
        } catch (Refusal e) {
            // The job was told to ignore the allocation.
            return List.of();
        }
        return new ArrayList<>(nodes);
    }

    /** Whether Slurm has started processes with these variables on the same node. */
    static boolean nameOneNode(Environment one, Environment other) {
        return one.text(NODE_NAME).isPresent() && one.text(NODE_NAME).equals(other.text(NODE_NAME));
    }

    /** Whether Slurm's value for a daemon is true of the daemons' step, and not of the job. */
    static boolean describesTheStep(String name) {
        return isOfATask(name) || name.matches(OF_THE_DAEMONS);
    }

    /** Whether the daemon runs in a job step, all of whose processes get the signals of Slurm. A batch script is none. */
    static boolean isInStep(Node node) {
        return node.environment().text("SLURM_STEP_ID").isPresent();
    }

    private static boolean isInJob(Environment variables) {
        return variables.text("SLURM_JOB_NODELIST").isPresent()
                || variables.text("SLURM_HET_SIZE").isPresent();
    }

    private static boolean isOfATask(String name) {
        for (String prefix : OF_A_TASK) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
