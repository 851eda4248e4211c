package dev.muster.hook.jax;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.hook.Hook;
import dev.muster.hook.HookSteps;
import dev.muster.hook.HookedJob;
import dev.muster.hook.HookedLaunch;
import dev.muster.hook.HookedRank;
import dev.muster.hook.NodeSteps;
import dev.muster.hook.rendezvous.Endpoint;
import dev.muster.hook.rendezvous.Rendezvous;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Gives ranks what {@code jax.distributed.initialize()} needs to run without arguments. */
@Provides(framework = Hook.FRAMEWORK, name = "jax", priority = 59)
public final class JaxHook implements Hook {
    private static final Rendezvous RENDEZVOUS = Rendezvous.of("jax", "JAX");

    /**
     * JAX has no variables of its own for the rank and the size. It reads Open MPI's, which every rank has, if this one is set.
     * It looks for that first, and then asks neither Slurm nor a cloud's metadata service.
     */
    private static final String LAUNCHER = "OMPI_MCA_orte_hnp_uri";

    private static final String DEVICES = "JAX_LOCAL_DEVICE_IDS";

    @Override
    public List<Parameter<?>> parameters() {
        return RENDEZVOUS.parameters();
    }

    @Override
    public boolean servesEnvFor() {
        return true;
    }

    @Override
    public void onHead(Node node, HookedJob job, HookSteps steps) {
        RENDEZVOUS.checkErrmgr(node, job);
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        RENDEZVOUS.addSteps(node, steps, JaxHook::setVariables);
    }

    static void setVariables(HookedLaunch launch, Endpoint endpoint, List<HookedRank> ranks) {
        String coordinator = endpoint.addressAndPort();
        HookedRank first = ranks.getFirst();
        // The endpoint of an enclosing job is not the user's choice.
        if (first.environment().bytes(LAUNCHER) == null) {
            RENDEZVOUS.warnIfReplaced(launch, first, "JAX_COORDINATOR_ADDRESS", coordinator);
            RENDEZVOUS.warnIfReplaced(launch, first, "JAX_COORDINATOR_PORT", Integer.toString(endpoint.port()));
        }
        for (HookedRank rank : ranks) {
            rank.environment()
                    .set("JAX_COORDINATOR_ADDRESS", coordinator)
                    .set("JAX_COORDINATOR_PORT", endpoint.port())
                    .set(LAUNCHER, (coordinator.startsWith("[") ? "0.0;tcp6://" : "0.0;tcp://") + coordinator);
            if (!rank.gpus().isEmpty()) {
                setDevices(launch, rank);
            }
        }
    }

    /** JAX would else take the one device that has the number of the local rank. */
    private static void setDevices(HookedLaunch launch, HookedRank rank) {
        String devices =
                Arrays.stream(rank.gpus().toArray()).mapToObj(Integer::toString).collect(Collectors.joining(","));
        rank.environment()
                .text(DEVICES)
                .filter(own -> !own.equals(devices))
                .ifPresent(own -> launch.warn(
                        DEVICES + "=" + own + " is not passed on, since --gpus-per-rank chooses each rank's devices."));
        rank.environment().set(DEVICES, devices);
    }
}
