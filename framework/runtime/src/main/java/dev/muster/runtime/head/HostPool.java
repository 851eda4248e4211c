package dev.muster.runtime.head;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.ras.Host;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.fleet.Fleet;
import dev.muster.runtime.gpus.GpuIds;
import dev.muster.runtime.gpus.NodeGpus;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.placement.Aliases;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.placement.GpuLoad;
import dev.muster.runtime.placement.NameService;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.placement.Planner;
import dev.muster.runtime.scheduling.Admission;
import dev.muster.runtime.scheduling.Overcommit;
import dev.muster.runtime.scheduling.PoolSlots;
import dev.muster.runtime.scheduling.SlotAllocator;
import dev.muster.runtime.summary.HostNames;
import dev.muster.runtime.summary.Summary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The hosts that a head keeps daemons on and offers to its jobs, as a DVM does. All calls come on the loop. */
public final class HostPool implements PoolSlots {

    /** {@code state} is up, starting, lost or draining. */
    public record HostStatus(String name, int slots, int used, String state) {}

    /** A host's GPUs, how much of them jobs hold, the numbers of those, and how many ranks hold them. */
    public record GpuStatus(String host, int gpus, int usedThousandths, Ranges held, int ranks) {}

    /** {@code inPlainRun} differs from {@code host} if it is this machine and nobody has named it. */
    private record Member(Destination destination, Host host, Host inPlainRun) {}

    private record Drain(List<String> hosts, Runnable done) {}

    private final Node node;
    private final Selector selector;
    private final Fleet fleet;
    private final SlotAllocator slots;
    private final NameService nameService;
    private final Consumer<String> log;
    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Set<String> draining = new HashSet<>();
    private final List<Drain> drains = new ArrayList<>();
    private List<Host> offered = List.of();
    private List<Host> offeredAsInPlainRun = List.of();
    private @Nullable Overcommit overcommit;
    private boolean inUse;

    HostPool(
            Node node,
            Selector selector,
            Fleet fleet,
            SlotAllocator slots,
            NameService nameService,
            Consumer<String> log) {
        this.node = node;
        this.selector = selector;
        this.fleet = fleet;
        this.slots = slots;
        this.nameService = nameService;
        this.log = log;
        slots.whenFreed(this::reviewDrains);
    }

    /** Empty if no host was ever added. */
    Optional<Supplier<List<Host>>> offer(Admission admission, JobOrder order) {
        if (!inUse) {
            return Optional.empty();
        }
        Host named = admission == Admission.IN_TURN ? null : thisMachineAsNamedBy(order);
        return Optional.of(() -> named == null
                ? offeredHosts(admission)
                : offeredHosts(admission).stream()
                        .map(host -> host.name().equals(named.name()) ? named : host)
                        .toList());
    }

    /** If nobody gave the pool a count for this machine, a job that names no other host has its own, as in "--host localhost:8". */
    private @Nullable Host thisMachineAsNamedBy(JobOrder order) {
        Optional<String> own = ownName().filter(this::hasNoCount);
        PlacementRequest request = order.request().placement();
        if (own.isEmpty() || !namesHosts(request)) {
            return null;
        }
        Planner plain = plainPlanner(order, request);
        return plain.allHosts().size() == 1 && plain.hosts().getFirst().thisMachine()
                ? plain.allHosts().getFirst().withName(own.get())
                : null;
    }

    private boolean hasNoCount(String host) {
        Member member = members.get(host);
        return member != null && member.inPlainRun.basis() == Host.Basis.CORES_OR_MORE;
    }

    private static boolean namesHosts(PlacementRequest request) {
        return request.policy().file().isPresent()
                || request.programs().stream().anyMatch(part -> part.hosts() != null || part.hostfile() != null);
    }

    @Override
    public int slotsOf(String host) {
        Member member = members.get(host);
        return member == null ? 0 : member.host.slots();
    }

    /** Refuses a job that names hosts, or counts of slots on them, which the pool lacks. */
    public void requireNamedHosts(JobOrder order) {
        Selector chooser = order.selector();
        PlacementRequest request = order.request().placement().under(chooser.settings());
        if (!namesHosts(request)) {
            return;
        }
        List<Host> hosts = offer(Admission.AS_PLAIN_RUN, order).orElseThrow().get();
        List<Ras> pool = List.of((_, _) -> hosts);
        Planner planner = chooser.retry(
                () -> new Planner(order.node(), pool, chooser.inTurn(Frameworks.RMAPS), request, nameService));
        if (!request.needsFullTopology() && planner.hosts().stream().allMatch(fleet.table()::knowsMachineOf)) {
            Plan pooled = planner.pooled().plan(fleet.table()::machineOf);
            Planner plain = plainPlanner(order, request);
            if (plain.hosts().stream().allMatch(fleet.table()::knowsMachineOf)
                    && !plain.plan(fleet.table()::machineOf)
                            .map()
                            .blocks()
                            .equals(pooled.map().blocks())) {
                throw new Refusal(
                        "the job gives its hosts other numbers of slots than the DVM has",
                        "Start the DVM with the job's.");
            }
        }
    }

    private Planner plainPlanner(JobOrder order, PlacementRequest request) {
        Selector chooser = order.selector();
        return chooser.retry(() -> new Planner(
                order.node(), chooser.inTurn(Frameworks.RAS), chooser.inTurn(Frameworks.RMAPS), request, nameService));
    }

    /** Slots that somebody has stated are a limit. */
    @Override
    public int overcommittedSlotsOf(String host) {
        if (overcommit == null || !hasNoCount(host)) {
            return 0;
        }
        int ranks = (int) Math.round(overcommit.factor() * slotsOf(host));
        return ranks > slotsOf(host) ? ranks : 0;
    }

    /** Lets short jobs share the cores of this machine, by its load as {@link Overcommit} takes it. */
    public void overcommitBy(DoubleSupplier load) {
        overcommit = new Overcommit(node.loop(), load);
    }

    void firstJobSubmitted() {
        if (overcommit != null) {
            overcommit.firstJobSubmitted();
        }
    }

    void jobEnded() {
        if (overcommit != null) {
            overcommit.jobEnded(slots.anyJobWaits());
        }
    }

    void lost(Failure failure) {
        if (members.containsKey(failure.host())) {
            log.accept(Summary.of(List.of(failure)).text());
        }
    }

    /** Tells a job's user of a loss that has cost the job nothing. A pool that offers hosts logs its losses instead. */
    void sayIdleLoss(String host, UserTerminal terminal) {
        if (!inUse) {
            terminal.say(host + ": the daemon was lost while no rank ran there; the job goes on");
        }
    }

    /** Starts daemons on the hosts, and offers their slots once all are up. A host that it has gets the new count. */
    public void add(PlacementRequest hosts, Runnable up, Consumer<Refusal> failed) {
        inUse = true;
        try {
            Planner planner = selector.retry(() -> new Planner(
                    node, selector.inTurn(Frameworks.RAS), selector.inTurn(Frameworks.RMAPS), hosts, nameService));
            UnaryOperator<String> known =
                    memberNames(planner.hosts().stream().map(Destination::name).toList());
            UnaryOperator<Destination> renamed = host -> new Destination(
                    known.apply(host.name()),
                    host.user(),
                    host.thisMachine(),
                    host.rack(),
                    host.interfaceName(),
                    host.besideHead());
            List<Destination> wanted = planner.hosts().stream().map(renamed).toList();
            fleet.start(
                    wanted,
                    true,
                    () -> {
                        Map<String, Host> listed = new HashMap<>();
                        planner.allHosts().forEach(host -> listed.put(host.name(), host));
                        planner.capacities(name -> fleet.table().machineOf(known.apply(name)))
                                .forEach((host, count) -> {
                                    Host named = requireNonNull(listed.get(host.name()));
                                    admit(renamed.apply(host), count, named, planner.hasNoCount(named));
                                });
                        updateOffer();
                        up.run();
                    },
                    failures -> {
                        wanted.stream()
                                .filter(host -> !members.containsKey(host.name()))
                                .forEach(host -> fleet.retire(host.name()));
                        failed.accept(Summary.of(failures).asRefusal());
                    });
        } catch (Refusal e) {
            failed.accept(e);
        }
    }

    private void admit(Destination destination, int count, Host listed, boolean fromCores) {
        String name = destination.thisMachine() ? ownName().orElse(destination.name()) : destination.name();
        Host stated = Host.stated(name, count, Occupancy.POOL).withSettingsOf(listed);
        Host host = fromCores ? stated.withSlotsFromCores() : stated;
        String user = destination.user();
        host = user == null ? host : host.withUser(user);
        members.put(name, new Member(destination, host, listed.basis() == Host.Basis.CORES_OR_MORE ? listed : host));
        draining.remove(name);
    }

    private UnaryOperator<String> memberNames(List<String> names) {
        return Aliases.among(members.keySet(), names, node, nameService);
    }

    private Optional<String> ownName() {
        return members.values().stream()
                .filter(member -> member.destination.thisMachine())
                .map(member -> member.host.name())
                .findFirst();
    }

    /** Maps no more jobs to the hosts, and calls back when their jobs have ended and their daemons are told to. Or refuses. */
    public void drain(List<String> hosts, Runnable done) {
        List<String> names = hosts.stream()
                .map(memberNames(hosts))
                .map(name -> nameService.isThisMachine(name) || name.equals(node.hostName())
                        ? ownName().orElse(name)
                        : name)
                .toList();
        List<String> unknown =
                names.stream().filter(name -> !members.containsKey(name)).toList();
        if (!unknown.isEmpty()) {
            throw new Refusal(
                    "the DVM has no " + HostNames.sorted(unknown),
                    "Its hosts are: " + HostNames.sorted(members.keySet()));
        }
        draining.addAll(names);
        drains.add(new Drain(names, done));
        updateOffer();
    }

    private void updateOffer() {
        offered = members.values().stream()
                .map(Member::host)
                .filter(host -> !draining.contains(host.name()))
                .toList();
        offeredAsInPlainRun = offered.stream()
                .map(host -> requireNonNull(members.get(host.name())).inPlainRun)
                .toList();
        slots.review();
        reviewDrains();
    }

    private void reviewDrains() {
        if (drains.isEmpty()) {
            return;
        }
        Occupancy used = slots.all();
        for (String host : List.copyOf(draining)) {
            if (used.slotsOn(host) == 0) {
                draining.remove(host);
                members.remove(host);
                fleet.retire(host);
            }
        }
        for (Drain drain : List.copyOf(drains)) {
            if (drain.hosts.stream().noneMatch(draining::contains)) {
                drains.remove(drain);
                drain.done.run();
            }
        }
    }

    public List<HostStatus> hosts() {
        Occupancy used = slots.all();
        Set<String> starting = Set.copyOf(fleet.table().awaitedHosts());
        List<HostStatus> hosts = new ArrayList<>();
        members.forEach((name, member) -> {
            String state = draining.contains(name)
                    ? "draining"
                    : fleet.table().isUp(member.destination) ? "up" : starting.contains(name) ? "starting" : "lost";
            hosts.add(new HostStatus(name, member.host.slots(), used.slotsOn(name), state));
        });
        return hosts;
    }

    /** Leaves out the hosts whose GPUs no job has needed to know yet. */
    public List<GpuStatus> gpus() {
        Occupancy used = slots.all();
        List<GpuStatus> hosts = new ArrayList<>();
        members.forEach((name, member) -> {
            Topology machine = fleet.table().machineOf(name);
            if (fleet.table().knowsMachineOf(member.destination) && machine.isFull()) {
                GpuLoad load = used.gpusOn(name);

                hosts.add(new GpuStatus(
                        name, usableGpus(machine), load.thousandths(), GpuIds.numbers(load.gpus()), load.ranks()));
            }
        });
        return hosts;
    }

    private static int usableGpus(Topology machine) {
        try {
            return NodeGpus.of(machine, GpusPerRank.parse("1")).count();
        } catch (Refusal e) {
            // The daemon's own list is wrong, which each job that wants GPUs is told.
            return 0;
        }
    }

    private List<Host> offeredHosts(Admission admission) {
        if (offered.isEmpty()) {
            throw new Refusal("the DVM has no host left", "Add some with 'muster dvm add'.");
        }
        return admission == Admission.IN_TURN ? offered : offeredAsInPlainRun;
    }
}
