package dev.muster.runtime.scheduling;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.InTurn;
import dev.muster.mca.Selector;
import dev.muster.odls.Odls;
import dev.muster.odls.WrappingOdls;
import dev.muster.ras.Host;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Rmaps;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Timing;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.NodeRange;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.runtime.summary.HostNames;
import dev.muster.runtime.summary.Summary;
import dev.muster.topology.TopologyQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a job's options to its plan, starting daemons on the way only where the plan depends on what they report. */
public final class JobMapper {
    /** The job that is mapped. */
    public interface Client {
        /** Runs a step of the mapping if the job still wants it, and deals with what the step throws. */
        void resume(Runnable step);

        void cannotPlace(List<Failure> reasons);

        /** Whether its daemons must outlive each other. */
        default boolean survivesFailures() {
            return false;
        }

        default void phaseEnded(Timing.Phase phase) {}

        /** What the sources of a full topology may know of it. */
        TopologyQuery topologyQuery();
    }

    private final Node node;
    private final Selector selector;
    private final Fleet fleet;
    private final PlacementRequest request;
    private final NameService names;
    private final Optional<Supplier<List<Host>>> offer;
    private final Client client;
    private @Nullable Planner planner;
    private List<Host> plannedOffer = List.of();
    private @Nullable SpawnHosts spawnHosts;

    /** {@code offer} gives the hosts, unless the job is to find its own through a ras component. */
    public JobMapper(
            Node node,
            Selector selector,
            Fleet fleet,
            PlacementRequest request,
            NameService names,
            Optional<Supplier<List<Host>>> offer,
            Client client) {
        this.node = node;
        this.selector = selector;
        this.fleet = fleet;
        this.request = request;
        this.names = names;
        this.offer = offer;
        this.client = client;
    }

    /** The value of {@code --nnodes}. */
    public Optional<NodeRange> nodes() {
        return request.nodes();
    }

    Duration rejoinWait() {
        return node.get(Frameworks.REJOIN_WAIT);
    }

    Duration slotWait() {
        return node.get(Planner.SLOT_WAIT);
    }

    /** Whether its hosts are those that its user has named, and not those of a pool or a parent job. */
    boolean findsOwnHosts() {
        return offer.isEmpty();
    }

    /** Maps the job as if it were alone, and has daemons started for a plan that {@code needsDaemons}. Every host must answer. */
    public void mapAlone(Predicate<Plan> needsDaemons, Consumer<Plan> done) {
        startDaemons(hostsToAsk(planner()), client::cannotPlace, () -> {
            Plan plan = mapUnasked();
            startDaemons(
                    needsDaemons.test(plan) ? plan.hosts() : List.of(), client::cannotPlace, () -> done.accept(plan));
        });
    }

    /** Maps the job as if it were alone, by the topologies that the table has. */
    public Plan mapUnasked() {
        return planner().plan(fleet.table()::machineOf);
    }

    /** Whether the job needs full topologies, by its options or because the user has named their source. */
    public boolean needsFullTopology() {
        return request.needsFullTopology() || selector.areNamed(Frameworks.TOPOLOGY);
    }

    /** Returns the hosts that must answer before the planner can map. Those that are up cost no login. */
    List<Destination> hostsToAsk(Planner some) {
        List<Destination> hosts = some.hostsToAsk();
        if (!needsFullTopology()) {
            return hosts;
        }
        Set<Destination> all = new LinkedHashSet<>(hosts);
        some.hosts().stream().filter(fleet.table()::isUp).forEach(all::add);
        return new ArrayList<>(all);
    }

    /** Whether as much is known of the host's hardware as the job needs. */
    boolean knowsMachineOf(Destination host) {
        return fleet.table().knowsMachineOf(host)
                && (!needsFullTopology() || fleet.table().machineOf(host.name()).isFull());
    }

    /** Runs a step that may map, once the hosts that are up have given what the job needs. It passes over those that are lost. */
    void whenUpHostsAreKnown(Runnable step) {
        if (needsFullTopology()) {
            List<Destination> up =
                    planner().hosts().stream().filter(fleet.table()::isUp).toList();
            readTopologies(up, _ -> step.run(), step);
        } else {
            step.run();
        }
    }

    private void readTopologies(List<Destination> hosts, Consumer<List<Failure>> lost, Runnable known) {
        fleet.topologies()
                .collect(
                        hosts,
                        selector.settings(),
                        client.topologyQuery(),
                        (refusals, losses) -> client.resume(() -> {
                            if (!refusals.isEmpty()) {
                                client.cannotPlace(refusals);
                            } else if (losses.isEmpty()) {
                                known.run();
                            } else {
                                lost.accept(losses);
                            }
                        }));
    }

    /** A daemon that has answered may be lost while others still read. */
    private void readOnceUp(List<Destination> hosts, Consumer<List<Failure>> notUp, Runnable up) {
        readTopologies(hosts, notUp, () -> {
            if (hosts.stream().allMatch(fleet.table()::isUp)) {
                up.run();
            } else {
                startDaemons(hosts, notUp, up);
            }
        });
    }

    /** Calls back when the daemons are up, and have given their full topologies if the job needs those. */
    void startDaemons(List<Destination> hosts, Consumer<List<Failure>> notUp, Runnable up) {
        client.phaseEnded(Timing.Phase.PLACING);
        int daemons = fleet.table().size();
        Consumer<Runnable> then = step -> {
            if (fleet.table().size() > daemons) {
                client.phaseEnded(Timing.Phase.DAEMONS);
            }
            client.resume(step);
        };
        fleet.start(
                hosts,
                // The daemons of hosts on offer serve other jobs too.
                client.survivesFailures() || offer.isPresent(),
                () -> then.accept(needsFullTopology() ? () -> readOnceUp(hosts, notUp, up) : up),
                failures -> then.accept(() -> notUp.accept(failures)));
    }

    /** The hosts for the jobs that this one spawns, and that those spawn. */
    public SpawnHosts spawnHosts() {
        if (spawnHosts == null) {
            spawnHosts = new SpawnHosts(node, selector, fleet.table(), names, this);
        }
        return spawnHosts;
    }

    /** Warns if the GPUs were to decide the number of ranks, and some get none. It needs the hardware of all hosts. */
    public void warnOfUnusedGpus(Plan plan, Consumer<String> say) {
        if (!plan.places().isEmpty()) {
            planner().unusedGpus(fleet.table()::machineOf).ifPresent(say);
        }
    }

    /** Warns of hosts whose full topology lacks some of their CPUs, as a file does that was written inside a smaller cpuset. */
    public void warnOfCpusLeftOut(Plan plan, Consumer<String> say) {
        Map<Ranges, List<String>> hostsByCpus = new LinkedHashMap<>();
        for (Destination host : plan.hosts()) {
            Ranges cpus = fleet.table().cpusLeftOutOn(host.name());
            if (!cpus.isEmpty()) {
                hostsByCpus.computeIfAbsent(cpus, _ -> new ArrayList<>()).add(host.name());
            }
        }
        hostsByCpus.forEach((cpus, hosts) -> say.accept(HostNames.sorted(hosts) + ": the topology leaves out "
                + cpus.named("CPU") + ", so slots and bindings do too. Write its file where all CPUs are allowed."));
    }

    /** Its own hosts, or those on offer. */
    public List<Host> hosts() {
        return offer.isEmpty() ? planner().allHosts() : offer.get().get();
    }

    /** Reads the job's files when first called, and again when the offer has changed. Or refuses. */
    Planner planner() {
        List<Host> offered = offer.isEmpty() ? List.of() : offer.get().get();
        if (planner == null || !offered.equals(plannedOffer)) {
            plannedOffer = offered;
            planner = selector.retry(this::newPlanner);
        }
        return planner;
    }

    private Planner newPlanner() {
        InTurn<Ras> allocators = selector.inTurn(Frameworks.RAS);
        InTurn<Rmaps> mappers = selector.inTurn(Frameworks.RMAPS);
        Planner made = new Planner(
                node,
                offer.isEmpty() ? allocators : List.<Ras>of((_, _) -> plannedOffer),
                mappers,
                request.under(selector.settings()),
                names);
        allocators.announceLast();
        mappers.announceLast();
        return offer.isPresent() ? made.pooled() : made;
    }

    /**
     * Returns the refusal of a plan that gives hosts more ranks than their limits allow, as far as those are known.
     *
     * @param fresh whether the daemons have just come up, so that what they found in use still is
     */
    Optional<Refusal> checkRoom(Plan plan, boolean fresh) {
        Optional<Refusal> refusal = RoomCheck.of(plan.hosts(), plan.map(), (host, ranks) -> {
            List<NodeLimit> limits = host.thisMachine()
                    ? node.facility(NodeLimit.Reader.class).near(ranks)
                    : fleet.table().limitsOf(host);
            return fresh ? limits : limits.stream().map(NodeLimit::alone).toList();
        });
        return refusal.isPresent() && startsProcesses() ? refusal : Optional.empty();
    }

    /** A plug-in may run ranks in a way that these limits do not bind. */
    private boolean startsProcesses() {
        Selector.Chosen<Odls> odls = selector.first(Frameworks.ODLS);
        return odls.name().equals("spawn") || odls.component() instanceof WrappingOdls;
    }

    /** Returns the CPUs of the ranks of each host whose hardware is known, or refuses for all that cannot bind theirs. */
    public Map<Integer, List<Ranges>> bind(Plan plan, Occupancy others) {
        DaemonTable table = fleet.table();
        Map<Integer, List<Ranges>> cpus = new HashMap<>();
        Summary refusals = new Summary();
        for (int position = 0; position < plan.hosts().size(); position++) {
            Destination host = plan.hosts().get(position);
            try {
                if (knowsMachineOf(host)) {
                    cpus.put(position, plan.cpusOn(position, table.machineOf(host.name()), others.cpusOn(host.name())));
                    plan.checkMemory(table.machineOf(host.name()), requireNonNull(cpus.get(position)));
                }
            } catch (Refusal e) {
                refusals.add(Failure.of(e, host.name()));
            }
        }
        if (refusals.exitStatus() != 0) {
            throw refusals.asRefusal();
        }
        return cpus;
    }
}
