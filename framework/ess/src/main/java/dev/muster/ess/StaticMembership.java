package dev.muster.ess;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.core.WireWriter;
import dev.muster.oob.Transport;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** A place in a job without daemons, where every address follows from the map. */
final class StaticMembership implements Membership {

    private static final int LAST_PORT = 65_535;

    private final Namespace namespace;
    private final int rank;
    private final int firstPort;
    private final Bytes key;
    private final Duration deadline;

    /** Reads the secret, and the ports from the named variable, or refuses. */
    StaticMembership(Node node, Namespace namespace, int rank, String portsName) {
        LauncherVariables variables = new LauncherVariables(node.environment());
        this.namespace = namespace;
        this.rank = rank;
        firstPort = firstPort(variables, portsName, namespace);
        WireWriter description = new WireWriter().number(firstPort);
        namespace.write(description);
        key = Secret.keyFor(variables, description.toBytes());
        deadline = node.get(Ess.JOIN_TIMEOUT);
    }

    private static int firstPort(LauncherVariables variables, String name, Namespace namespace) {
        String meaning = "the port of each host's first rank, or a range such as 20000-20063";
        String text = variables.text(name, meaning);
        int dash = text.indexOf('-');
        int first = LauncherVariables.wholeNumber(dash < 0 ? text : text.substring(0, dash));
        int last = dash < 0 ? LAST_PORT : LauncherVariables.wholeNumber(text.substring(dash + 1));
        if (first < 1 || last < first || last > LAST_PORT) {
            throw variables.wrong(name, meaning);
        }
        for (int node = 0; node < namespace.nodes().size(); node++) {
            int ranks = namespace.map().ranksOn(node).length;
            if (ranks > last - first + 1) {
                throw new Refusal(
                        name + " '" + text + "' has too few ports for the " + ranks + " ranks on "
                                + namespace.nodes().get(node),
                        "Give a range with a port for each rank of a host.");
            }
        }
        return first;
    }

    @Override
    public Namespace namespace() {
        return namespace;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public Bytes key() {
        return key;
    }

    @Override
    public Map<String, String> defaults() {
        Map<String, String> defaults = new HashMap<>(Map.of("grpcomm", "hier", "routed", "direct"));
        if (List.of("localhost", "127.0.0.1").containsAll(namespace.nodes())) {
            defaults.put("oob_tcp_if_include", "127.0.0.0/8");
        }
        return defaults;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("oob_tcp_static_ports", Integer.toString(portOf(rank)), "oob_tcp_port_range", "any");
    }

    @Override
    public IntFunction<Bytes> contacts(Transport own) {
        if (own.contactAt(namespace.hostOf(rank), portOf(rank)).isEmpty()) {
            throw new Refusal(
                    "the oob component in use has no static ports", "Without daemons, set MUSTER_MCA_oob=tcp.");
        }
        return peer -> own.contactAt(namespace.hostOf(peer), portOf(peer)).orElseThrow();
    }

    @Override
    public Duration joinDeadline() {
        return deadline;
    }

    private int portOf(int member) {
        TaskMap map = namespace.map();
        return firstPort + Arrays.binarySearch(map.ranksOn(map.nodeOf(member)), member);
    }
}
