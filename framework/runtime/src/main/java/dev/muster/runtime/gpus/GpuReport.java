package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.plm.HostVariables;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.Router;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What a daemon knows of its node's GPUs beyond where they are attached. It travels with the node's topology.
 *
 * @param ofHead whether the daemon is the head, on whose node the job's own variables are true
 * @param variables the daemon's own, as {@link #variablesOf} picks them
 * @param devices those that the daemon may open, in the order of the vendor's library; empty if the topology is of another machine
 */
public record GpuReport(boolean ofHead, Map<String, String> variables, Optional<List<DriverDevice>> devices) {
    /**
     * A device as its driver shows it. The partitions of an AMD GPU are several with one address.
     *
     * @param parts the UUIDs of its MIG devices, or an empty text for each of its tiles
     */
    public record DriverDevice(String pciAddress, String uuid, String model, List<String> parts) {}

    /** A facility of a node: it asks the drivers. */
    public interface Reader {
        /** Calls back on the loop with the {@link GpuReport#devices} of this machine. */
        void read(Topology machine, Consumer<Optional<List<DriverDevice>>> done);

        /** Refuses, for {@code muster doctor}, if {@link #read} would miss GPUs. */
        default void examine() {}
    }

    static final String NODE_NAME = "SLURMD_NODENAME";

    private static final String KEY = "muster.gpus";

    /** Returns the variables that say which GPUs may be used, how they are numbered, and of which node that is true. */
    public static Map<String, String> variablesOf(Environment environment) {
        Map<String, String> variables = new TreeMap<>();
        for (String name : environment.names()) {
            if (HostVariables.GPU_LISTS.contains(name)
                    || List.of(NvidiaGpus.ORDER, IntelGpus.HIERARCHY, NODE_NAME).contains(name)) {
                variables.put(name, environment.text(name).orElse(""));
            }
        }
        return variables;
    }

    /** Calls back with the node's full topology, to which it has attached the node's report. */
    public static void attach(Node node, Topology machine, Consumer<Topology> done) {
        boolean head = node.self().rank() == Router.HEAD;
        node.facility(Reader.class)
                .read(
                        machine,
                        devices -> done.accept(
                                new GpuReport(head, variablesOf(node.environment()), devices).attachedTo(machine)));
    }

    static GpuReport of(Topology machine) {
        return machine.info(KEY)
                .map(encoded -> RecordCodec.decode(GpuReport.class, encoded))
                .orElseGet(() -> new GpuReport(true, Map.of(), Optional.empty()));
    }

    public Topology attachedTo(Topology machine) {
        return machine.withInfo(KEY, RecordCodec.encode(this));
    }
}
