package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.ess.Ess;
import dev.muster.iof.RankPattern;
import dev.muster.mca.Catalog;
import dev.muster.mca.RankPlugins;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.protocol.VariableRules;
import dev.muster.runtime.stall.NodeActivity;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Works out the variables of one node's ranks. */
final class RankEnvironment {
    /** These describe a host or a login, so a rank on another host gets that host's own. */
    private static final Set<String> HOST_SPECIFIC = Set.of(
            "HOST",
            "HOSTNAME",
            "MUSTER_DVM",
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
    private final Node node;
    private final Catalog catalog;

    /** By program, what its ranks on this node have in common. */
    private final Map<Integer, Environment> ofPrograms = new HashMap<>();

    RankEnvironment(Node node, LaunchSpec spec, int localSize, Catalog catalog) {
        this.spec = spec;
        this.node = node;
        this.catalog = catalog;
        int size = spec.namespace().size();
        int nodes = spec.namespace().nodes().size();
        // Programs take it for granted that rank 0 is on node 0, wherever the list of hosts has that.
        int number = spec.nodeOf(node.self().rank()) - spec.namespace().map().nodeOf(0);
        ofJob = new Environment()
                .set("MUSTER_JOB", spec.processes().conditions().job())
                .set("MUSTER_SIZE", size)
                .set("MUSTER_LOCAL_SIZE", localSize)
                .set("MUSTER_NODE_ID", Math.floorMod(number, nodes))
                .set("MUSTER_NODE_COUNT", nodes)
                .set("MUSTER_RANK0_HOST", spec.processes().firstHost())
                .set("MUSTER_EPOCH", spec.epoch())
                .set("OMPI_COMM_WORLD_SIZE", size)
                .set("OMPI_COMM_WORLD_LOCAL_SIZE", localSize)
                .set("PMI_SIZE", size);
    }

    /** Returns the variables that ranks on this node inherit, if those of the list travel. */
    private Environment inherited(String sent) {
        Environment shared = spec.processes().environment().copy();
        if (!sent.equals(VariableRules.ALL) && node.self().rank() != Router.HEAD) {
            // Settings of the MPI library may come from options and from a site's locks.
            shared = node.environment()
                    .setAll(VariableRules.select("OMPI_MCA_*", shared))
                    .setAll(VariableRules.select(sent, shared));
        }
        if (spec.processes().environment().bytes("OMPI_COMM_WORLD_RANK") != null) {
            dropDefaultsOfEnclosingJob(shared);
        }
        shared.removeIf(RankEnvironment::belongsToEnclosingJob);
        SlurmVariables.dropEnclosingTask(shared);
        if (node.self().rank() != Router.HEAD) {
            SchedulerVariables.adapt(shared, spec.processes().environment(), node);
        }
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
        return shared;
    }

    /** Outside a job these are the user's own, and are kept. So is a key for OPX that does not stem from the job's. */
    private static void dropDefaultsOfEnclosingJob(Environment shared) {
        String key = "OMPI_MCA_orte_precondition_transports";
        String forOpx = shared.text(key).orElse("").replace("-", "");
        if (shared.text("FI_OPX_UUID").orElse("").equals(forOpx)) {
            shared.removeIf("FI_OPX_UUID"::equals);
        }
        shared.removeIf(Set.of(key, "OMPI_UNIVERSE_SIZE", "OMPI_MCA_orte_ess_num_procs")::contains);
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
                || name.equals("MUSTER_GPUS")
                || name.equals("MUSTER_GPU_DEVICES")
                || name.equals("MUSTER_SAVE_DIR")
                || name.equals("MUSTER_PRELOAD_DIR")
                || name.equals(NodeActivity.VARIABLE)
                || name.equals("MUSTER_RESTORE_DIR")
                || name.equals("MUSTER_SNAPSHOT")
                || name.equals("MUSTER_CHECKPOINT_SIGNAL")
                || name.equals("ALPS_APP_PE");
    }

    /** Those that the user gave to all programs, as they hold on this node. */
    Environment shared() {
        return inherited(VariableRules.ALL);
    }

    Environment of(int rank, int localRank) {
        int program = spec.namespace().programOf(rank);
        ProgramSpec given = spec.processes().programs().get(program);
        Environment common = ofPrograms.get(program);
        if (common == null) {
            common = given.rules().leftOf(inherited(given.rules().sent())).setAll(given.variables());
            ofPrograms.put(program, common);
        }
        Environment own = common.copy();
        for (Bytes entry : given.rules().patterns().entries()) {
            int equals = entry.indexOf('=', 0);
            RankPattern pattern = RankPattern.parse(entry.slice(equals + 1), RankPattern.Purpose.VARIABLE);
            own.set(
                    entry.slice(0, equals).toLatin1(),
                    pattern.fill(spec.processes().conditions().job(), spec.namespace(), rank, spec.epoch()));
        }
        String interfaceName =
                spec.processes().interfaceNames().get(spec.namespace().map().nodeOf(rank));
        if (interfaceName != null) {
            own.set("MPIR_CVAR_CH3_INTERFACE_HOSTNAME", interfaceName);
        }
        return own.setAll(ofJob)
                .set("MUSTER_RANK", rank)
                .set("MUSTER_LOCAL_RANK", localRank)
                .set("MUSTER_APPNUM", program)
                .set("OMPI_COMM_WORLD_RANK", rank)
                .set("OMPI_COMM_WORLD_LOCAL_RANK", localRank)
                .set("OMPI_COMM_WORLD_NODE_RANK", localRank)
                .set("PMI_RANK", rank);
    }
}
