package dev.muster.runtime.daemon;

import dev.muster.core.Environment;
import dev.muster.core.HostList;
import dev.muster.core.Node;
import dev.muster.routed.shared.Router;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives ranks the variables of the Slurm job and of their own node, and none of a step. */
final class SlurmVariables {
    private static final String NODE_NAME = "SLURMD_NODENAME";
    private static final String NODE_ID = "SLURM_NODEID";

    /** From these a library would take a rank for a task of the step or batch script that Muster runs in. */
    private static final List<String> OF_A_STEP = List.of(
            "SLURM_STEP",
            "SLURM_PROCID",
            "SLURM_LOCALID",
            "SLURM_GTIDS",
            "SLURM_TASK_PID",
            "SLURM_SRUN_COMM_",
            "SLURM_LAUNCH_NODE_IPADDR",
            "SLURM_CPU_BIND",
            "SLURM_PMI");

    private static final Set<String> OF_A_NODE = Set.of(
            NODE_NAME,
            NODE_ID,
            "SLURM_CPUS_ON_NODE",
            "SLURM_GPUS_ON_NODE",
            "SLURM_SHARDS_ON_NODE",
            "SLURM_JOB_GPUS",
            "SLURM_TOPOLOGY_ADDR",
            "SLURM_TOPOLOGY_ADDR_PATTERN");

    /** Where Slurm did not start the daemon, these are the user's own. */
    private static final Set<String> DEVICES =
            Set.of("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK");

    private SlurmVariables() {}

    /** Changes the head's variables into those for ranks on the node. */
    static void adapt(Environment variables, Node node) {
        Optional<String> nodes = variables.text("SLURM_JOB_NODELIST");
        if (nodes.isEmpty()) {
            return;
        }
        variables.removeIf(SlurmVariables::isOfAStep);
        if (node.self().rank() == Router.HEAD) {
            return;
        }
        variables.removeIf(OF_A_NODE::contains);
        Environment own = node.environment();
        Optional<String> name = own.text(NODE_NAME);
        if (name.isPresent()) {
            variables
                    .removeIf(DEVICES::contains)
                    .setAll(own.removeIf(other -> !OF_A_NODE.contains(other) && !DEVICES.contains(other)))
                    // The daemon's own counts only the nodes of its step.
                    .set(NODE_ID, HostList.parse(nodes.get()).indexOf(name.get()));
        }
    }

    /** Whether the daemon runs in a job step, all of whose processes get the signals of Slurm. A batch script is none. */
    static boolean isInStep(Node node) {
        return node.environment().text("SLURM_STEP_ID").isPresent();
    }

    private static boolean isOfAStep(String name) {
        for (String prefix : OF_A_STEP) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
