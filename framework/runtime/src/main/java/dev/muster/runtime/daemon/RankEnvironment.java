package dev.muster.runtime.daemon;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.ess.Ess;
import dev.muster.mca.Catalog;
import dev.muster.mca.RankPlugins;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.Map;
import java.util.Set;

/** Works out the variables of one node's ranks. */
final class RankEnvironment {
    /** These describe a host or a login, so a rank on another host gets that host's own. */
    private static final Set<String> HOST_SPECIFIC = Set.of(
            "HOST",
            "HOSTNAME",
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "XAUTHORITY",
            "SSH_AUTH_SOCK",
            "SSH_AGENT_PID",
            "SSH_CLIENT",
            "SSH_CONNECTION",
            "SSH_TTY",
            "KRB5CCNAME",
            "DBUS_SESSION_BUS_ADDRESS",
            "XDG_RUNTIME_DIR",
            "XDG_SESSION_ID");

    private final LaunchSpec spec;
    private final Environment ofJob;
    private final Environment shared;

    RankEnvironment(Node node, LaunchSpec spec, int localSize, Catalog catalog) {
        this.spec = spec;
        int size = spec.namespace().size();
        ofJob = new Environment()
                .set("MUSTER_JOB", spec.processes().conditions().job())
                .set("MUSTER_SIZE", size)
                .set("MUSTER_LOCAL_SIZE", localSize)
                .set("MUSTER_EPOCH", spec.epoch())
                .set("OMPI_COMM_WORLD_SIZE", size)
                .set("OMPI_COMM_WORLD_LOCAL_SIZE", localSize)
                .set("PMI_SIZE", size);
        shared = spec.processes().environment().copy().removeIf(RankEnvironment::belongsToEnclosingJob);
        SlurmVariables.adapt(shared, node);
        if (!catalog.plugins().isEmpty()) {
            PluginVariables.set(shared, catalog);
        }
        // A Java rank gets its other parameters over the daemon's socket, which it opens after it has chosen its ess.
        for (Map.Entry<String, String> setting : spec.settings().texts().entrySet()) {
            if (setting.getKey().equals(Ess.FRAMEWORK) || setting.getKey().startsWith(Ess.FRAMEWORK + "_")) {
                shared.set("MUSTER_MCA_" + setting.getKey(), setting.getValue());
            }
        }
        if (node.self().rank() != Router.HEAD) {
            shared.removeIf(HOST_SPECIFIC::contains)
                    .setAll(node.environment().removeIf(name -> !HOST_SPECIFIC.contains(name)));
        }
    }

    /** What a launcher gave to the rank or job step inside which this Muster runs. */
    private static boolean belongsToEnclosingJob(String name) {
        return name.startsWith("PMI_")
                || (name.startsWith("PMIX_") && !name.startsWith("PMIX_MCA_"))
                || name.startsWith("OMPI_COMM_WORLD_")
                || name.equals("OMPI_PARENT_PORT")
                || name.equals("MUSTER_JAVA_SOCKET")
                || name.equals(RankPlugins.VARIABLE)
                || name.equals("MUSTER_ESS_RANK")
                || name.equals("MUSTER_SAVE_DIR")
                || name.equals("MUSTER_PRELOAD_DIR")
                || name.equals("MUSTER_RESTORE_DIR")
                || name.equals("MUSTER_SNAPSHOT")
                || name.equals("MUSTER_CHECKPOINT_SIGNAL")
                || name.equals("ALPS_APP_PE");
    }

    /** Those that the user gave to all programs, as they hold on this node. */
    Environment shared() {
        return shared.copy();
    }

    Environment of(int rank, int localRank) {
        int program = spec.namespace().programOf(rank);
        return shared.copy()
                .setAll(spec.processes().programs().get(program).variables())
                .setAll(ofJob)
                .set("MUSTER_RANK", rank)
                .set("MUSTER_LOCAL_RANK", localRank)
                .set("MUSTER_APPNUM", program)
                .set("OMPI_COMM_WORLD_RANK", rank)
                .set("OMPI_COMM_WORLD_LOCAL_RANK", localRank)
                .set("OMPI_COMM_WORLD_NODE_RANK", localRank)
                .set("PMI_RANK", rank);
    }
}
