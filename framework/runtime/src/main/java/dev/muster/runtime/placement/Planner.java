package dev.muster.runtime.placement;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.ras.Host;
import dev.muster.ras.Ras;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Rmaps;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.placement.PlacementRequest.Numbering;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Takes a job from its options to the host of each rank, through one ras and one rmaps component. */
public final class Planner {
    public static final Parameter<Boolean> OVERSUBSCRIBE =
            Parameter.flag("rmaps_base_oversubscribe", false, "Whether hosts may run more ranks than they have slots.");

    public static final Parameter<Boolean> DISPLAY_MAP =
            Parameter.flag("rmaps_base_display_map", false, "Whether each host's ranks are shown before they start.");

    public static final Parameter<Boolean> DISPLAY_HOSTS = Parameter.flag(
            "rmaps_base_display_hosts", false, "Whether the job's hosts and slots are shown before it starts.");

    public static final Parameter<Duration> SLOT_WAIT = Parameter.seconds(
            "rmaps_base_slot_wait",
            10,
            "Seconds for which a job that MUSTER_DVM has sent to a DVM is next in turn before it starts without free slots.");

    private static final Parameter<String> DEFAULT_SLOTS = Parameter.text(
            "rmaps_base_default_slots",
            "",
            "Slots of a host that has no count: a number, or one per hwthread, socket or numa; empty for one per core.");

    /** A constant, so that the start-up cache has it. Making a lambda that the training missed delays a start. */
    @SuppressWarnings("UnnecessaryLambda")
    private static final Function<String, Topology> NOT_KNOWN_YET = name -> {
        throw new IllegalStateException("the cores of " + name + " are not known yet");
    };

    private final PlacementRequest request;
    private final SlotRules rules;
    private final HostLists lists;
    private final Mapper mapper;
    private final JobHosts listed;
    /** Those of the listed hosts that {@code --nnodes} leaves. */
    private final JobHosts pool;

    private final Occupancy others;
    private final boolean pooled;

    /** Reads the hostfiles and picks among components that do not decline, taking no more of them than it must; or refuses. */
    public Planner(
            Node node,
            Iterable<Ras> allocators,
            Iterable<Rmaps> mappers,
            PlacementRequest request,
            NameService nameService) {
        this.request = request;
        mapper = open(node, mappers, request.policy());
        rules = SlotRules.of(request, mapper, node.get(OVERSUBSCRIBE))
                .withDefaultSlots(DEFAULT_SLOTS.name(), node.get(DEFAULT_SLOTS));
        lists = new HostLists(request, mapper);
        listed = new JobHosts(node, allocators, request, lists, nameService);
        others = Occupancy.NONE;
        pooled = false;
        pool = chosenHosts();
    }

    private Planner(Planner former, PlacementRequest request, JobHosts listed, Occupancy others) {
        this(former, request, listed, others, former.pooled);
    }

    private Planner(Planner former, PlacementRequest request, JobHosts listed, Occupancy others, boolean pooled) {
        this.pooled = pooled;
        this.others = others;
        this.request = request;
        this.listed = listed;
        pool = chosenHosts();
        mapper = former.mapper;
        rules = former.rules;
        lists = former.lists;
    }

    private JobHosts chosenHosts() {
        return request.nodes().isPresent()
                ? listed.within(
                        request.nodes().get(),
                        share -> others.slotsOn(share.host().name()))
                : listed;
    }

    /** Returns a planner for the same job, with programs of these sizes, that passes over some hosts; or refuses. */
    public Planner around(Set<String> hosts, List<Integer> programSizes) {
        return new Planner(this, request.sized(programSizes), listed.around(hosts), others);
    }

    /** Returns each program's number of ranks, which takes a mapping if one is left to the slots. */
    public List<Integer> programSizes(Function<String, Topology> machineOfHost) {
        List<PlacementRequest.Part> parts = request.programs();
        return parts.stream().allMatch(part -> part.ranks().isPresent())
                ? parts.stream().map(part -> part.ranks().getAsInt()).toList()
                : plan(machineOfHost).programSizes();
    }

    /** Returns a planner for the same job, in the slots that other jobs leave. */
    public Planner beside(Occupancy jobs) {
        return new Planner(this, request, listed, jobs);
    }

    /** Returns a planner for the same job, on hosts that later jobs may get too. */
    public Planner pooled() {
        return new Planner(this, request, listed, others, true);
    }

    /** The hosts of the allocation or the host list, whichever of them the job's programs name. */
    public List<Host> allHosts() {
        return List.copyOf(pool.hosts());
    }

    /** Returns the most slots that each usable host has for any job. It needs the hardware of all. */
    public Map<Destination, Integer> capacities(Function<String, Topology> machineOfHost) {
        Mapping mapping = new Mapping(pool, others, rules, machineOfHost);
        Map<Destination, Integer> slots = new LinkedHashMap<>();
        for (JobHosts.Share share : pool.sharesOf(0)) {
            int index = share.index();
            int most = mapping.slots(index);
            if (rules.mayGrow(share.host())) {
                most = Math.max(most, mapping.cores(index));
            } else if (share.named() != null) {
                most = Math.min(most, share.named().slots());
            }
            slots.put(pool.destination(index), most);
        }
        return slots;
    }

    /** Whether nobody has said how many slots one of {@link #allHosts} has. */
    public boolean hasNoCount(Host host) {
        return rules.hasNoCount(host);
    }

    /** Returns the hosts that a program may use, in order, with their slots. */
    Map<Destination, Integer> slots(int program, Function<String, Topology> machineOfHost) {
        Mapping mapping = new Mapping(pool, others, rules, machineOfHost, usesGpus() ? gpus(machineOfHost) : null);
        Map<Destination, Integer> slots = new LinkedHashMap<>();
        for (JobHosts.Share share : pool.sharesOf(program)) {
            slots.put(pool.destination(share.index()), mapping.slots(share.index()));
        }
        return slots;
    }

    public boolean usesGpus() {
        return request.binding().gpus().isPresent();
    }

    private GpuMapping gpus(Function<String, Topology> machineOfHost) {
        return new GpuMapping(listed, request.binding().gpus().orElseThrow(), others, pooled, machineOfHost);
    }

    /** Returns a planner for the hosts that {@code --nnodes} leaves a job that has GPUs. */
    private Planner onRoomiestHosts(Function<String, Topology> machineOfHost) {
        return request.nodes()
                .map(nodes -> new Planner(this, request, gpus(machineOfHost).roomiest(nodes), others))
                .orElse(this);
    }

    /** Returns by host the GPUs that a job which {@link #usesGpus} may use. */
    public Map<String, Ranges> allowedGpus(Function<String, Topology> machineOfHost) {
        return gpus(machineOfHost).allowed();
    }

    /** Returns words for the user if the GPUs were to decide the number of ranks, and some of them get none. */
    public Optional<String> unusedGpus(Function<String, Topology> machineOfHost) {
        if (request.programs().stream().allMatch(part -> part.ranks().isPresent())) {
            return Optional.empty();
        }
        Planner chosen = onRoomiestHosts(machineOfHost);
        GpuMapping gpus = chosen.gpus(machineOfHost);
        chosen.mapAroundSmallHosts(gpus, machineOfHost);
        return gpus.unused();
    }

    Occupancy others() {
        return others;
    }

    boolean mayOversubscribe() {
        return rules.oversubscribe();
    }

    public static List<Parameter<?>> parameters() {
        return List.of(OVERSUBSCRIBE, DEFAULT_SLOTS, JobHosts.LOCAL_FIRST, DISPLAY_MAP, DISPLAY_HOSTS, SLOT_WAIT);
    }

    public static List<Parameter<?>> hostParameters() {
        return List.of(JobHosts.EXCLUDE, MachineNames.LOOKUP_TIMEOUT);
    }

    /** Returns every host that the job may use. */
    public List<Destination> hosts() {
        return listed.usable().stream().mapToObj(listed::destination).toList();
    }

    /** Returns the remote hosts whose cores must be known before mapping. */
    public List<Destination> hostsToAsk() {
        List<Destination> uncounted = new ArrayList<>();
        boolean needsMachines = mapper.needsMachines() || usesGpus() || request.numbering() == Numbering.BY_PART;
        boolean mentionsOnly = !needsMachines;
        // Among other jobs, or for their GPUs, --nnodes may come to take any of the hosts.
        BitSet usable = (others.slots().isEmpty() && !usesGpus() ? pool : listed).usable();
        for (int index = usable.nextSetBit(0); index >= 0; index = usable.nextSetBit(index + 1)) {
            Host host = pool.hosts().get(index);
            Destination destination = pool.destination(index);
            boolean wanted = needsMachines || rules.countsCores(host) || rules.mayGrow(host);
            if (wanted && !destination.thisMachine()) {
                uncounted.add(destination);
            }
            mentionsOnly &= !rules.countsCores(host);
        }
        return uncounted.isEmpty() || (mentionsOnly && mentionsSuffice()) ? List.of() : uncounted;
    }

    /**
     * Maps the job, or refuses it.
     *
     * @param machineOfHost answers for this machine and for {@link #hostsToAsk}, by the names of their destinations
     */
    public Plan plan(Function<String, Topology> machineOfHost) {
        NodeRange nodes = request.nodes().orElse(null);
        if (nodes == null) {
            return mapPrograms(machineOfHost);
        }
        nodes.requireAvailable(pool.sharesOf(0).size());
        Plan plan = mapPrograms(machineOfHost);
        nodes.requireUsed(plan.hosts().size());
        return plan;
    }

    private Plan mapPrograms(Function<String, Topology> machineOfHost) {
        if (!usesGpus()) {
            return fill(new Mapping(pool, others, rules, machineOfHost));
        }
        Planner chosen = onRoomiestHosts(machineOfHost);
        return chosen.mapAroundSmallHosts(chosen.gpus(machineOfHost), machineOfHost);
    }

    /** A policy such as {@code -N 4} stops at a host that has too little room, though a later one may have enough. */
    private Plan mapAroundSmallHosts(GpuMapping gpus, Function<String, Topology> machineOfHost) {
        Refusal first = null;
        while (true) {
            try {
                return fill(new Mapping(pool, others, rules, machineOfHost, gpus));
            } catch (Refusal e) {
                first = first == null ? e : first;
                if (request.programs().stream().anyMatch(part -> part.ranks().isEmpty()) || !gpus.passOverTooSmall()) {
                    throw first;
                }
            }
        }
    }

    private Plan fill(Mapping mapping) {
        List<Integer> sizes = new ArrayList<>();
        for (int program = 0; program < request.programs().size(); program++) {
            ProgramView view = viewOf(mapping, program);
            if (view.needsCores()) {
                view.growToCores();
            }
            sizes.add(map(mapping, view));
            view.settleGpus();
            if (request.numbering() != Numbering.AS_MAPPED) {
                mapping.renumber(view.firstRank(), pool.sharesOf(program), request.numbering(), request.binding());
            }
        }
        return mapping.toPlan(sizes, request.binding());
    }

    /** A trial run, since what is left for a program depends on where the mapper put the ones before it. */
    private boolean mentionsSuffice() {
        Mapping mapping = new Mapping(pool, others, rules, NOT_KNOWN_YET);
        for (int program = 0; program < request.programs().size(); program++) {
            ProgramView view = viewOf(mapping, program);
            if (view.needsCores()) {
                return false;
            }
            try {
                map(mapping, view);
            } catch (Refusal refusal) {
                // No host's cores would help, and plan() comes to the same refusal.
                return true;
            }
        }
        return true;
    }

    private ProgramView viewOf(Mapping mapping, int program) {
        List<Host> named = lists.governing(program);
        return new ProgramView(
                mapping,
                pool.sharesOf(program),
                named.isEmpty() ? pool.allocated() : named,
                request.programs().get(program).ranks(),
                rules);
    }

    private int map(Mapping mapping, ProgramView view) {
        mapper.map(view);
        int placed = mapping.size() - view.firstRank();
        if (placed == 0 || placed != view.ranks().orElse(placed)) {
            throw new Refusal(
                    "the mapper placed " + placed + " ranks, not "
                            + view.ranks().orElse(1),
                    "Choose another with --mca rmaps.");
        }
        return placed;
    }

    private static Mapper open(Node node, Iterable<Rmaps> mappers, Policy policy) {
        Set<String> choices = new LinkedHashSet<>();
        for (Rmaps component : mappers) {
            Optional<Mapper> opened = component.open(node, policy);
            if (opened.isPresent()) {
                return opened.get();
            }
            choices.addAll(component.policies());
        }
        String asked =
                policy.mapBy().isEmpty() ? "a job with no --map-by" : "--map-by " + String.join(":", policy.mapBy());
        throw new Refusal(
                "no rmaps component accepts " + asked + (policy.file().isPresent() ? " with a file" : ""),
                choices.isEmpty()
                        ? "Allow one that does with --mca rmaps."
                        : "Give --map-by one of " + String.join(", ", choices)
                                + "; :PE=n, :OVERSUBSCRIBE, :NOOVERSUBSCRIBE and :NOLOCAL may follow, and :SPAN a part of a host.");
    }
}
