package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Binder;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The GPUs that one job may use on one node. The head and the node's daemon come to the same answers. */
public final class NodeGpus {
    private final Topology machine;
    private final GpusPerRank request;
    private final VendorGpus vendor;
    private final List<Gpu> allowed;
    private final Set<String> limits = new LinkedHashSet<>();

    private NodeGpus(Topology machine, GpusPerRank request) {
        this.machine = machine;
        this.request = request;
        GpuReport report = GpuReport.of(machine);
        Map<String, String> ofJob = new HashMap<>(request.variables());
        Map<String, String> ofHost = report.variables();
        vendor = vendorGpus(report, ofJob);
        if (request.scheduled() && !report.ofHead() && !picksOnOwnNode(ofJob, ofHost)) {
            ofJob.keySet().removeAll(vendor.lists());
        }
        if (!request.scheduled() && vendor instanceof NvidiaGpus nvidia) {
            nvidia.requireKnownOrder(ofJob);
        }
        List<Gpu> granted = allowedBy(ofHost);
        List<Gpu> picked = allowedBy(ofJob);
        // Where the job has no list, the host's gives the order and the names.
        boolean jobLeads = vendor.lists().stream().anyMatch(ofJob::containsKey);
        allowed = jobLeads ? within(picked, granted) : within(granted, picked);
    }

    /** Takes the node's full topology. It refuses a list that is malformed or names a GPU which the node lacks. */
    public static NodeGpus of(Topology machine, GpusPerRank request) {
        return new NodeGpus(machine, request);
    }

    /** Returns the vendor whose GPUs ranks get: the one with most of them, so that one for the display does not count. */
    public static Device.Vendor vendorOf(Topology machine) {
        return Collections.max(
                List.of(Device.Vendor.NVIDIA, Device.Vendor.AMD, Device.Vendor.INTEL),
                Comparator.comparingInt(maker -> gpusOf(machine, maker).size()));
    }

    /** Returns a vendor's GPUs. Level Zero puts one in the processor last, and it is left out if there are others. */
    public static List<Device> gpusOf(Topology machine, Device.Vendor maker) {
        List<Device> all =
                machine.gpus().stream().filter(gpu -> gpu.vendor() == maker).toList();
        return maker == Device.Vendor.INTEL && all.size() > 1
                ? all.stream()
                        .filter(gpu -> !gpu.pciAddress().startsWith("0000:00:"))
                        .toList()
                : all;
    }

    private VendorGpus vendorGpus(GpuReport report, Map<String, String> ofJob) {
        Device.Vendor maker = vendorOf(machine);
        List<Device> attached = gpusOf(machine, maker);
        List<DriverDevice> devices = report.devices()
                .orElseGet(() -> attached.stream().map(NodeGpus::asInFile).toList());
        if (devices.size() < attached.size()) {
            limits.add("only " + devices.size() + " of its " + attached.size() + " GPUs can be opened");
        }
        Map<String, String> both = new HashMap<>(report.variables());
        both.putAll(ofJob);
        return switch (maker) {
            case AMD -> new AmdGpus(machine, devices);
            case INTEL -> new IntelGpus(machine, devices, both);
            default -> new NvidiaGpus(machine, devices, report.devices().isPresent());
        };
    }

    /** hwloc calls the tiles of an Intel card ze0.0, ze0.1 and so on. */
    private static DriverDevice asInFile(Device gpu) {
        List<String> tiles = gpu.names().stream()
                .filter(name -> name.matches("ze[0-9]+\\.[0-9]+"))
                .toList();
        return new DriverDevice(gpu.pciAddress(), gpu.uuid(), gpu.model(), Collections.nCopies(tiles.size(), ""));
    }

    /** Whether the caller is on this node, and its lists pick among the scheduler's. A UUID names the same GPU in every step. */
    private boolean picksOnOwnNode(Map<String, String> ofJob, Map<String, String> ofHost) {
        String node = ofJob.get(GpuReport.NODE_NAME);
        return node != null
                && node.equals(ofHost.get(GpuReport.NODE_NAME))
                && vendor.lists().stream()
                        .filter(name -> ofJob.containsKey(name) && ofHost.containsKey(name))
                        .allMatch(name -> new GpuList(name, ofHost.getOrDefault(name, ""))
                                .entries()
                                .containsAll(new GpuList(name, ofJob.getOrDefault(name, "")).numbers()));
    }

    private List<Gpu> allowedBy(Map<String, String> variables) {
        // A list is about the hosts that have GPUs, and is no reason to refuse a job that has others too.
        if (vendor.devices.isEmpty()) {
            return List.of();
        }
        vendor.lists().stream()
                .filter(name -> !variables.getOrDefault(name, "all").equals("all"))
                .forEach(name -> limits.add(name + "=" + variables.get(name)));
        return vendor.allowedBy(variables);
    }

    /** Returns what both allow, in the order of the first. Of a GPU and its part, that is the part. */
    private static List<Gpu> within(List<Gpu> first, List<Gpu> second) {
        List<Gpu> both = new ArrayList<>();
        for (Gpu gpu : first) {
            List<Gpu> same = second.stream()
                    .filter(other -> GpuIds.overlap(other.id(), gpu.id()))
                    .toList();
            boolean whole = same.stream().anyMatch(other -> other.id() == gpu.id() || !GpuIds.isPart(other.id()));
            boolean unplaced = GpuIds.gpuOf(gpu.id()) == GpuIds.UNKNOWN_GPU
                    && second.stream().anyMatch(other -> !GpuIds.isPart(other.id()));
            both.addAll(whole || unplaced ? List.of(gpu) : same);
        }
        return both;
    }

    /** The devices that the job may use, as {@link GpuIds} numbers them. */
    public Ranges ids() {
        return Ranges.of(allowed.stream().map(Gpu::id).toList());
    }

    /** The variables with which this node's vendor hides GPUs. */
    List<String> lists() {
        return vendor.lists();
    }

    public int count() {
        return allowed.size();
    }

    /** Says what keeps the job from some of the node's GPUs, such as {@code CUDA_VISIBLE_DEVICES=0,1}, or returns "". */
    public String limit() {
        return String.join("; ", limits);
    }

    /** Returns how many ranks can have GPUs beside those that other jobs hold. */
    public int ranksThatFit(Ranges held) {
        return free(held).size() / request.gpus() * request.ranks();
    }

    private List<Gpu> free(Ranges held) {
        return allowed.stream().filter(gpu -> !GpuIds.isTaken(gpu.id(), held)).toList();
    }

    /** Returns what each of the node's ranks gets, or refuses. The rest is as for {@link Binder}. */
    public List<RankPlace> place(
            Binding binding, int[] ranks, Map<Integer, CpuSlots> pinned, Ranges heldCpus, Ranges heldGpus) {
        List<Gpu> free = free(heldGpus);
        if (ranks.length > ranksThatFit(heldGpus)) {
            throw new Refusal(
                    "too few GPUs: --gpus-per-rank " + request + " needs " + request.neededBy(ranks.length) + ", and "
                            + free.size() + " may be used" + (limits.isEmpty() ? "" : " (" + limit() + ")"),
                    "Put fewer ranks on the host, or let them share GPUs with a fraction such as --gpus-per-rank 1/2.");
        }
        NearCpus near = new NearCpus(machine, binding, heldCpus);
        GpuDealer dealer =
                new GpuDealer(machine, request, free.stream().map(Gpu::id).toList());
        boolean named = !binding.isOff() && IntStream.of(ranks).anyMatch(pinned::containsKey);
        List<Ranges> gpus;
        List<Ranges> cpus;
        if (named || (binding.laysOutRanks() && binding.isSaid())) {
            cpus = Binder.bind(binding, machine, ranks, pinned, heldCpus);
            gpus = dealer.nearest(cpus);
        } else {
            gpus = binding.laysOutRanks()
                    ? dealer.nearest(Binder.bind(
                            binding.boundTo("core:overload-allowed"), machine, ranks, Map.of(), Ranges.NONE))
                    : dealer.inOrder(ranks.length, near.usable());
            cpus = near.of(
                    gpus.stream().map(own -> GpuDealer.cpusNear(machine, own)).toList());
        }
        List<RankPlace> places = IntStream.range(0, ranks.length)
                .mapToObj(local -> new RankPlace(cpus.get(local), gpus.get(local)))
                .toList();
        places.forEach(place -> requireOneMigDevice(visibleTo(place, places)));
        return places;
    }

    private void requireOneMigDevice(List<Gpu> visible) {
        if (visible.size() > 1 && visible.stream().anyMatch(gpu -> gpu.name().startsWith("MIG-"))) {
            throw new Refusal(
                    "--gpus-per-rank " + request
                            + " would list a MIG device beside another device, and CUDA may then use only one",
                    "Give --gpus-per-rank 1, or list whole GPUs in CUDA_VISIBLE_DEVICES.");
        }
    }

    /** The GPUs of all ranks are in the order of the ranks, so that with one each a local rank is its GPU's number. */
    private List<Gpu> visibleTo(RankPlace own, List<RankPlace> ofNode) {
        return (request.hidesOthers() ? Stream.of(own) : ofNode.stream())
                .flatMap(place -> allowed.stream().filter(gpu -> place.gpus().contains(gpu.id())))
                .distinct()
                .toList();
    }

    /** Sets the variables of a rank, which is one of those that {@link #place} has placed on the node. */
    void setVariables(RankPlace own, List<RankPlace> ofNode, Environment rank) {
        List<Gpu> visible = visibleTo(own, ofNode);
        List<Integer> numbers = vendor.show(visible, rank);
        List<String> devices = IntStream.range(0, visible.size())
                .filter(place -> own.gpus().contains(visible.get(place).id()))
                .mapToObj(place -> numbers.get(place).toString())
                .distinct()
                .toList();
        rank.set("MUSTER_GPUS", GpuIds.text(own.gpus())).set("MUSTER_GPU_DEVICES", String.join(",", devices));
    }

    /** Whether a rank is bound to CPUs of which none is near its GPUs. */
    boolean isFar(RankPlace place) {
        return !place.cpus().isEmpty() && !place.cpus().overlaps(GpuDealer.cpusNear(machine, place.gpus()));
    }
}
