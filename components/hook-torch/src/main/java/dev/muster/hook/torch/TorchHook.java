package dev.muster.hook.torch;

import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.hook.Hook;
import dev.muster.hook.HookedJob;
import dev.muster.hook.HookedRank;
import dev.muster.hook.NodeSteps;
import dev.muster.hook.rendezvous.Rendezvous;
import dev.muster.hook.rendezvous.RendezvousInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives ranks the variables that torchrun gives its workers. It runs before the scripts, whose wrappers may change them. */
@Provides(framework = Hook.FRAMEWORK, name = "torch", priority = 60)
public final class TorchHook implements Hook {
    private static final Rendezvous RENDEZVOUS = Rendezvous.of("torch", "PyTorch");
    private static final Parameter<String> RUN_ID =
            Parameter.text("hook_torch_run_id", "", "The ranks' TORCHELASTIC_RUN_ID; empty is the job's id");
    private static final Parameter<String> ROLE = Parameter.text("hook_torch_role", "default", "The ranks' ROLE_NAME");

    /** What the built-in errmgrs allow without --max-restarts. */
    private static final int USUAL_RESTARTS = 3;

    private static final String GLOO_INTERFACE = "GLOO_SOCKET_IFNAME";

    @Override
    public List<Parameter<?>> parameters() {
        List<Parameter<?>> all = new ArrayList<>(RENDEZVOUS.parameters());
        all.addAll(List.of(RUN_ID, ROLE));
        return all;
    }

    @Override
    public boolean servesEnvFor() {
        return true;
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        String runId = node.get(RUN_ID).isEmpty() ? job.id() : node.get(RUN_ID);
        String role = node.get(ROLE);
        RENDEZVOUS.addSteps(node, job, steps, info -> setVariables(info, runId, role));
    }

    private static void setVariables(RendezvousInfo info, String runId, String role) {
        List<HookedRank> ranks = info.ranks();
        // The address and port of an enclosing job are not the user's choice.
        if (ranks.getFirst().environment().bytes("TORCHELASTIC_RUN_ID") == null) {
            RENDEZVOUS.warnIfReplaced(info, "MASTER_ADDR", info.address());
            RENDEZVOUS.warnIfReplaced(info, "MASTER_PORT", Integer.toString(info.port()));
        }
        Environment common = common(info).set("TORCHELASTIC_RUN_ID", runId).set("ROLE_NAME", role);
        // Gloo listens on the address of the host's name, which may be loopback or on another network.
        Optional<String> device =
                ranks.stream().allMatch(rank -> rank.environment().bytes(GLOO_INTERFACE) != null)
                        ? Optional.empty()
                        : info.interfaceIfNameMisleads();
        for (HookedRank rank : ranks) {
            Environment own = rank.environment()
                    .setAll(common)
                    .set("RANK", rank.rank())
                    .set("ROLE_RANK", rank.rank())
                    // PyTorch and most scripts take it for the number of the rank's device.
                    .set(
                            "LOCAL_RANK",
                            rank.gpus().isEmpty()
                                    ? rank.localRank()
                                    : rank.gpus().get(0))
                    .setIfAbsent("TORCH_NCCL_ASYNC_ERROR_HANDLING", "1");
            device.ifPresent(name -> own.setIfAbsent(GLOO_INTERFACE, name));
            if (sharesCpus(rank, ranks)) {
                own.setIfAbsent("OMP_NUM_THREADS", "1");
            }
        }
    }

    private static Environment common(RendezvousInfo info) {
        HookedRank first = info.ranks().getFirst();
        Namespace namespace = first.namespace();
        return new Environment()
                .set("MASTER_ADDR", info.address())
                .set("MASTER_PORT", info.port())
                .set("WORLD_SIZE", namespace.size())
                .set("ROLE_WORLD_SIZE", namespace.size())
                .set("GROUP_RANK", first.environment().text("MUSTER_NODE_ID").orElseThrow())
                .set("GROUP_WORLD_SIZE", namespace.nodes().size())
                .set("LOCAL_WORLD_SIZE", first.localSize())
                .set("TORCHELASTIC_RESTART_COUNT", info.launch().epoch())
                .set("TORCHELASTIC_MAX_RESTARTS", info.launch().maxRestarts().orElse(USUAL_RESTARTS))
                // Rank 0 serves the store itself, as there is no agent.
                .set("TORCHELASTIC_USE_AGENT_STORE", "False");
    }

    /** PyTorch starts a thread for each core that it may use, which suits only a rank that has them to itself. */
    private static boolean sharesCpus(HookedRank rank, List<HookedRank> ranks) {
        return ranks.stream()
                .anyMatch(other -> other.rank() != rank.rank()
                        && (rank.cpus().isEmpty()
                                || other.cpus().isEmpty()
                                || other.cpus().overlaps(rank.cpus())));
    }
}
