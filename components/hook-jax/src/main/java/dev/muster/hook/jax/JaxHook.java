package dev.muster.hook.jax;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.hook.Hook;
import dev.muster.hook.HookedJob;
import dev.muster.hook.HookedRank;
import dev.muster.hook.NodeSteps;
import dev.muster.hook.rendezvous.Rendezvous;
import dev.muster.hook.rendezvous.RendezvousInfo;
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
    private static final String BIND_ADDRESS = "JAX_COORDINATOR_BIND_ADDRESS";

    @Override
    public List<Parameter<?>> parameters() {
        return RENDEZVOUS.parameters();
    }

    @Override
    public boolean servesEnvFor() {
        return true;
    }

    @Override
    public void onNode(Node node, HookedJob job, NodeSteps steps) {
        RENDEZVOUS.addSteps(node, job, steps, JaxHook::setVariables);
    }

    private static void setVariables(RendezvousInfo info) {
        boolean ipv6 = info.address().contains(":");
        String coordinator = (ipv6 ? "[" + info.address() + "]" : info.address()) + ":" + info.port();
        // The address and port of an enclosing job are not the user's choice.
        if (info.ranks().getFirst().environment().bytes(LAUNCHER) == null) {
            RENDEZVOUS.warnIfReplaced(info, "JAX_COORDINATOR_ADDRESS", coordinator);
            RENDEZVOUS.warnIfReplaced(info, "JAX_COORDINATOR_PORT", Integer.toString(info.port()));
        }
        for (HookedRank rank : info.ranks()) {
            rank.environment()
                    .set("JAX_COORDINATOR_ADDRESS", coordinator)
                    .set("JAX_COORDINATOR_PORT", info.port())
                    .set(LAUNCHER, (ipv6 ? "0.0;tcp6://" : "0.0;tcp://") + coordinator);
            setBindPort(info, rank);
            if (!rank.gpus().isEmpty()) {
                setDevices(info, rank);
            }
        }
    }

    /** With another port in the user's address, rank 0 would listen where no rank looks for it. */
    private static void setBindPort(RendezvousInfo info, HookedRank rank) {
        rank.environment().text(BIND_ADDRESS).filter(own -> !own.isEmpty()).ifPresent(own -> {
            String changed = own.replaceFirst(":[0-9]+$", "") + ":" + info.port();
            if (!changed.equals(own)) {
                info.launch()
                        .warn(BIND_ADDRESS + "=" + own
                                + " gets the port that Muster has chosen. To choose yourself, set hook_jax_port.");
            }
            rank.environment().set(BIND_ADDRESS, changed);
        });
    }

    /** JAX would else take the one device that has the number of the local rank. */
    private static void setDevices(RendezvousInfo info, HookedRank rank) {
        String devices =
                Arrays.stream(rank.gpus().toArray()).mapToObj(Integer::toString).collect(Collectors.joining(","));
        rank.environment()
                .text(DEVICES)
                .filter(own -> !own.equals(devices))
                .ifPresent(own -> info.launch()
                        .warn(DEVICES + "=" + own
                                + " is not passed on, since --gpus-per-rank chooses each rank's devices."));
        rank.environment().set(DEVICES, devices);
    }
}
