package dev.muster.hook.rendezvous;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.hook.Hook;
import dev.muster.hook.HookedLaunch;
import dev.muster.hook.HookedRank;
import dev.muster.hook.shared.Agreement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's node proposes a port and its addresses, the best first. Each other node answers with those that it has reached,
 * and the best that all have reached is taken. Where there is none, each node takes its own best.
 */
final class EndpointAgreement implements Agreement {
    private static final int TOKEN_BYTES = 16;
    private static final int MAX_DRAWS = 20;

    private final Rendezvous rendezvous;
    private final Node node;
    private final HookedLaunch launch;
    private final HostNetwork network;
    private final BitSet usedPorts;
    private final Consumer<RendezvousInfo> setVariables;
    private final String givenAddress;
    private final int givenPort;

    /** For those of rank 0's addresses that can be used here, this host's own address on the way there. */
    private final Map<InetAddress, InetAddress> routes = new HashMap<>();

    private List<InetAddress> candidates = List.of();
    private int port;
    private @Nullable SocketChannel reservation;
    private @Nullable ProbeServer server;

    /**
     * Two jobs that name the same port could both reserve it, and their ranks would then meet each other's. Only one can have
     * the UDP port of that number, on which nothing is sent.
     */
    private @Nullable DatagramChannel claim;

    /** {@code usedPorts} are those that the job has had on this node. */
    EndpointAgreement(
            Rendezvous rendezvous,
            Node node,
            HookedLaunch launch,
            HostNetwork network,
            BitSet usedPorts,
            Consumer<RendezvousInfo> setVariables) {
        this.rendezvous = rendezvous;
        this.node = node;
        this.launch = launch;
        this.network = network;
        this.usedPorts = usedPorts;
        this.setVariables = setVariables;
        givenAddress = node.get(rendezvous.address);
        givenPort = node.get(rendezvous.port);
    }

    private boolean isAlone() {
        return launch.namespace().nodes().size() == 1;
    }

    private String firstHost() {
        return launch.namespace().hostOf(0);
    }

    @Override
    public Bytes propose() throws IOException, InterruptedException {
        if (launch.ranks().size() < launch.namespace().size()) {
            throw rendezvous.cannotRestartAlone(
                    "the errmgr restarts only " + launch.ranks().named("rank"));
        }
        reservePort();
        if (isAlone() && givenAddress.isEmpty()) {
            candidates = List.of(InetAddress.getLoopbackAddress());
            return Bytes.EMPTY;
        }
        Bytes token = node.random(TOKEN_BYTES);
        server = new ProbeServer(network.listeningAddress(port), token, network::inBackground);
        if (givenAddress.isEmpty()) {
            candidates = ownAddresses();
            candidates.forEach(own -> routes.put(own, own));
        } else {
            probe(network.resolve(givenAddress), token);
        }
        return new WireWriter()
                .number(port)
                .bytes(token)
                .list(candidates, (out, address) -> out.text(address.getHostAddress()))
                .toBytes();
    }

    /**
     * Rank 0 takes seconds to load its library, in which any connection on the host could take the port. A socket that is
     * bound and does not listen keeps the kernel from handing it out, and still lets rank 0 listen there.
     */
    private void reservePort() throws IOException {
        int draws = 0;
        do {
            releasePort();
            reservation = SocketChannel.open().setOption(StandardSocketOptions.SO_REUSEADDR, true);
            try {
                reservation.bind(network.listeningAddress(givenPort));
                if (givenPort != 0) {
                    claim = DatagramChannel.open();
                    claim.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), givenPort));
                }
            } catch (BindException e) {
                throw new Refusal(
                        "rank 0 cannot have " + (givenPort == 0 ? "any port" : "port " + givenPort) + ": "
                                + e.getMessage(),
                        givenPort == 0
                                ? "End what holds the host's ports."
                                : "Choose another, or leave " + rendezvous.port.name() + " at 0 for a free one.");
            }
            port = ((InetSocketAddress) reservation.getLocalAddress()).getPort();
        } while (givenPort == 0 && usedPorts.get(port) && ++draws < MAX_DRAWS);
        usedPorts.set(port);
    }

    /** A name such as node1-ib says which network the user wants, so its addresses come first. */
    private List<InetAddress> ownAddresses() throws IOException {
        List<InetAddress> own = new ArrayList<>(network.addresses());
        if (own.isEmpty()) {
            throw new Refusal(
                    "rank 0's host has no address but loopback, so the other hosts' ranks cannot reach it",
                    "Put rank 0 on a host that is on the network, or run on one host.");
        }
        if (own.size() > 1) {
            List<InetAddress> named = network.resolve(firstHost());
            own.sort(Comparator.comparing(address -> !named.contains(address)));
        }
        return own;
    }

    @Override
    public Bytes answer(Bytes proposal) throws IOException, InterruptedException {
        WireReader in = new WireReader(proposal);
        port = in.integer();
        Bytes token = in.bytes();
        List<InetAddress> proposed = in.list(item -> InetAddress.ofLiteral(item.text()));
        probe(givenAddress.isEmpty() ? proposed : network.resolve(givenAddress), token);
        return new WireWriter()
                .list(
                        candidates.stream().filter(routes::containsKey).toList(),
                        (out, address) -> out.text(address.getHostAddress()))
                .toBytes();
    }

    private void probe(List<InetAddress> targets, Bytes token) throws IOException, InterruptedException {
        candidates = targets.stream().distinct().toList();
        Probe probe = new Probe(token);
        routes.putAll(probe.run(candidates, port));
        if (routes.isEmpty()) {
            String problems = candidates.isEmpty()
                    ? "the name does not resolve"
                    : candidates.stream().map(probe::problemOf).collect(Collectors.joining("; "));
            throw new Refusal(
                    "rank 0's host " + firstHost() + " cannot be reached at "
                            + (givenAddress.isEmpty() ? "" : givenAddress + ", ") + "port " + port + " (" + problems
                            + ")",
                    givenAddress.isEmpty()
                            ? "The ranks of " + rendezvous.library
                                    + " need TCP between their hosts. Name a port that the"
                                    + " firewall lets through with --mca " + rendezvous.port.name() + " PORT."
                            : "Give " + rendezvous.address.name() + " an address of that host, or leave it empty.");
        }
    }

    @Override
    public Bytes decide(Map<String, Bytes> answers) throws IOException, InterruptedException {
        stopServer();
        Map<InetAddress, Integer> votes = new HashMap<>();
        for (Bytes answer : answers.values()) {
            new WireReader(answer)
                    .list(item -> InetAddress.ofLiteral(item.text()))
                    .forEach(address -> votes.merge(address, 1, Integer::sum));
        }
        if (!givenAddress.isEmpty() && !votes.isEmpty()) {
            // The name may resolve to loopback here, so the others tell which interface it means.
            network.addresses().stream().filter(votes::containsKey).forEach(own -> routes.put(own, own));
            candidates =
                    Stream.concat(candidates.stream(), routes.keySet().stream()).toList();
        }
        // Of those with the most votes this is the first. A node that has not reached it takes another.
        InetAddress best = candidates.stream()
                .min(Comparator.comparingInt(address -> -votes.getOrDefault(address, 0)))
                .orElseThrow();
        return Bytes.utf8(best.getHostAddress());
    }

    @Override
    public void apply(Bytes decision, List<HookedRank> ranks) {
        InetAddress best = InetAddress.ofLiteral(decision.toString());
        InetAddress chosen = routes.containsKey(best)
                ? best
                : candidates.stream().filter(routes::containsKey).findFirst().orElse(best);
        Reached info = new Reached(chosen, ranks);
        node.log(Hook.FRAMEWORK).info("the ranks of {} meet at {}, port {}", rendezvous.library, info.address(), port);
        setVariables.accept(info);
    }

    /** They must not run without their variables, and must fail in a way that a restart can make good. */
    @Override
    public void firstNodeLost(List<HookedRank> ranks) {
        String failure = "echo 'muster: the host of rank 0 was lost before the ranks could meet' >&2; exit "
                + Refusal.EXIT_STATUS;
        ranks.forEach(rank ->
                rank.wrap(Stream.of("/bin/sh", "-c", failure).map(Bytes::utf8).toList()));
    }

    @Override
    public void close() throws IOException, InterruptedException {
        releasePort();
        stopServer();
    }

    private void releasePort() throws IOException {
        if (reservation != null) {
            reservation.close();
        }
        if (claim != null) {
            claim.close();
        }
    }

    private void stopServer() throws IOException, InterruptedException {
        if (server != null) {
            server.close();
        }
    }

    private final class Reached implements RendezvousInfo {
        private final InetAddress target;
        private final List<HookedRank> ranks;

        Reached(InetAddress target, List<HookedRank> ranks) {
            this.ranks = ranks;
            this.target = target;
        }

        @Override
        public String address() {
            return givenAddress.isEmpty() ? target.getHostAddress() : givenAddress;
        }

        @Override
        public int port() {
            return port;
        }

        @Override
        public List<HookedRank> ranks() {
            return ranks;
        }

        @Override
        public HookedLaunch launch() {
            return launch;
        }

        @Override
        public Optional<String> interfaceIfNameMisleads() {
            InetAddress own = routes.get(target);
            if (isAlone() || own == null || network.resolve(node.hostName()).equals(List.of(own))) {
                return Optional.empty();
            }
            try {
                return network.interfaceOf(own);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
