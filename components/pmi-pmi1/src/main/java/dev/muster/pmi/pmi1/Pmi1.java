package dev.muster.pmi.pmi1;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.pmi.KeyValueSpaces;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.PmiSpawn;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Serves PMI-1 on the socket that each rank has as {@code PMI_FD}. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmi1", priority = 30)
public final class Pmi1 implements Pmi {
    static final Parameter<String> LSTOPO = Parameter.text(
            "pmi_pmi1_lstopo",
            "lstopo-no-graphics",
            "The program of hwloc that describes a node's hardware once for all of its MPICH ranks; empty for none");

    static final Parameter<String> MEMORY_KINDS = Parameter.of(
            "pmi_pmi1_memory_alloc_kinds",
            "",
            "names such as system or cuda:device, with commas between them",
            "The kinds of memory that MPICH is asked to support; empty for its default",
            Pmi1::memoryKinds);

    private static final Duration TIME_TO_DISCOVER = Duration.ofSeconds(10);

    private final Map<String, Bytes> topologies = new ConcurrentHashMap<>();

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(LSTOPO, MEMORY_KINDS);
    }

    private static String memoryKinds(String text) {
        if (!text.isEmpty() && !text.matches("[\\w:,.-]{1,512}")) {
            throw new IllegalArgumentException(text);
        }
        return text;
    }

    @Override
    public PmiSession open(Node node, PmiHost host) {
        // A job that was spawned through another protocol has no note, and no parent that MPICH could reach.
        Optional<OtherJobs.Parent> parent = host.others().parent();
        boolean spawned = parent.isPresent() && !parent.get().note().isEmpty();
        Map<String, String> preputs = spawned ? PmiSpawn.preputsIn(parent.get().note()) : Map.of();
        return new PmiSession() {
            private final HydraConventions hydra = new HydraConventions(host, node.get(MEMORY_KINDS));
            private @Nullable KeyValueSpaces spaces;
            private final TopologyFile topology = new TopologyFile(node, host, topologies, TIME_TO_DISCOVER);

            @Override
            public void prepare(int rank, Environment environment) {
                MpiConventions.setVariables(environment);
                hydra.setVariables(rank, environment);
                topology.note(rank, environment);
                if (spawned) {
                    environment.set("PMI_SPAWNED", 1);
                }
            }

            @Override
            public void lost(Ranges ranks, String why) {
                spaces().lost(ranks);
            }

            @Override
            public void notifyLoss(String namespace, Ranges ranks, int status, Optional<String> lostHost) {
                spaces().notifyLoss();
            }

            @Override
            public boolean adopt(int rank, String greeting, Conduit socket) {
                if (!MpiConventions.asksForVersion(greeting, 1)) {
                    return false;
                }
                new Pmi1Client(host, spaces().join(rank), preputs, topology, hydra, rank, socket).greet(greeting);
                return true;
            }

            private KeyValueSpaces spaces() {
                if (spaces == null) {
                    spaces = new KeyValueSpaces(host, hydra.initialValues());
                }
                return spaces;
            }

            @Override
            public void close() {
                topology.close();
            }
        };
    }
}
