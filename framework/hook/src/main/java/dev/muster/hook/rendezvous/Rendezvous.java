package dev.muster.hook.rendezvous;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.hook.HookedJob;
import dev.muster.hook.NodeSteps;
import dev.muster.hook.shared.LaunchSteps;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds, each time a job starts or restarts, a free port on rank 0's host and an address by which the other nodes reach it.
 * A hook keeps one as a constant, and lists its {@link #parameters}.
 */
public final class Rendezvous {
    private static final Parameter<String> ERRMGR = Parameter.text("errmgr", "", "");
    private static final int MAX_PORT = 65_535;

    final String library;
    final Parameter<String> address;
    final Parameter<Integer> port;

    private Rendezvous(String hook, String library) {
        this.library = library;
        address = Parameter.of(
                "hook_" + hook + "_address",
                "",
                "a host's name or an IP address, without a port",
                "The address of rank 0's host; empty is one that all nodes are found to reach",
                Rendezvous::hostOrAddress);
        port = Parameter.integer(
                "hook_" + hook + "_port", 0, 0, MAX_PORT, "The port of rank 0; 0 is a free one, new at each restart");
    }

    /** Takes the hook's name, and the name of its library as messages are to give it. */
    public static Rendezvous of(String hook, String library) {
        return new Rendezvous(hook, library);
    }

    private static String hostOrAddress(String text) {
        if (!text.matches("[A-Za-z0-9._-]*|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*")) {
            throw new IllegalArgumentException(text);
        }
        return text;
    }

    public List<Parameter<?>> parameters() {
        return List.of(address, port);
    }

    Refusal cannotRestartAlone(String cause) {
        return new Refusal(
                cause + ", and the other ranks of " + library + " cannot take it in",
                "Have all ranks restart together, with --mca errmgr autor.");
    }

    /**
     * Call it in {@code onNode}. It refuses a job whose ranks would be restarted one by one, since such a rank would find nobody
     * to meet.
     *
     * @param setVariables runs each time ranks are about to start here, before the hook's steps for each rank, and may block
     */
    public void addSteps(Node node, HookedJob job, NodeSteps steps, Consumer<RendezvousInfo> setVariables) {
        if (job.size() > 1 && node.get(ERRMGR).strip().equalsIgnoreCase("restart")) {
            throw cannotRestartAlone("the errmgr 'restart' starts a failed rank again by itself");
        }
        BitSet usedPorts = new BitSet();
        ((LaunchSteps) steps)
                .eachLaunch(launch ->
                        new EndpointAgreement(this, node, launch, new HostNetwork(node), usedPorts, setVariables));
    }

    /** Tells the user that a variable of theirs gives way to the rendezvous, unless it has that value already. */
    public void warnIfReplaced(RendezvousInfo info, String variable, String value) {
        info.ranks()
                .getFirst()
                .environment()
                .text(variable)
                .filter(own -> !own.isEmpty() && !own.equals(value))
                .ifPresent(own -> info.launch()
                        .warn(variable + "=" + own + " is not passed on, since Muster chooses where the ranks of "
                                + library + " meet. To choose yourself, set the parameters " + address.name() + " and "
                                + port.name() + "."));
    }
}
