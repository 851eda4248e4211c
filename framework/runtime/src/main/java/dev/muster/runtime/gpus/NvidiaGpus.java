package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** CUDA numbers the GPUs that it can open, and knows MIG devices only by their UUIDs. */
final class NvidiaGpus extends VendorGpus {
    static final String ORDER = "CUDA_DEVICE_ORDER";

    private static final String BY_PCI = "PCI_BUS_ID";
    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    private static final String OF_CONTAINER = "NVIDIA_VISIBLE_DEVICES";

    /** By CUDA's number, a GPU or its MIG devices. */
    private final List<List<Gpu>> numbered = new ArrayList<>();

    private final List<Gpu> wholes = new ArrayList<>();
    private final boolean fromDriver;

    /** {@code fromDriver} says whether the devices come from the driver, and not from a file, which lacks MIG devices. */
    NvidiaGpus(Topology machine, List<DriverDevice> devices, boolean fromDriver) {
        super(machine, devices);
        this.fromDriver = fromDriver;
        for (int place = 0; place < devices.size(); place++) {
            Gpu whole = new Gpu(
                    numberOf(place), Integer.toString(place), devices.get(place).uuid());
            List<String> migs = devices.get(place).parts();
            wholes.add(whole);
            numbered.add(
                    migs.isEmpty()
                            ? List.of(whole)
                            : IntStream.range(0, migs.size())
                                    .mapToObj(part ->
                                            new Gpu(GpuIds.ofPart(whole.id(), part), migs.get(part), migs.get(part)))
                                    .toList());
        }
    }

    @Override
    List<String> lists() {
        return List.of(VISIBLE, OF_CONTAINER);
    }

    @Override
    List<Gpu> allowedBy(Map<String, String> variables) {
        List<Gpu> allowed = new ArrayList<>(all());
        boolean byUuid = devices.stream().anyMatch(device -> !device.parts().isEmpty());
        String visible = variables.get(VISIBLE);
        if (visible != null) {
            allowed = pick(new GpuList(VISIBLE, visible));
            byUuid |= visible.contains("GPU-") || visible.contains("MIG-");
        }
        GpuList ofContainer = new GpuList(OF_CONTAINER, variables.getOrDefault(OF_CONTAINER, "all"));
        if (isStillToApply(ofContainer)) {
            List<Gpu> granted = pick(ofContainer);
            allowed.removeIf(gpu -> granted.stream().noneMatch(other -> GpuIds.overlap(other.id(), gpu.id())));
        }
        return byUuid ? allowed.stream().map(Gpu::byUuid).toList() : allowed;
    }

    /** A container has applied its list already, which has the numbers of the machine outside. Then it is as long as can be. */
    private boolean isStillToApply(GpuList ofContainer) {
        List<String> entries = ofContainer.entries();
        boolean namesParts = entries.stream().anyMatch(entry -> entry.startsWith("MIG-"));
        return entries.size() < (namesParts ? all() : wholes).size()
                && entries.stream().allMatch(entry -> entry.matches("[0-9]+|(GPU|MIG)-.+"));
    }

    /** Refuses a user's numbers if CUDA, which puts the fastest GPU first, may take them for others than nvidia-smi does. */
    void requireKnownOrder(Map<String, String> variables) {
        GpuList list = new GpuList(VISIBLE, variables.getOrDefault(VISIBLE, ""));
        long models = devices.stream()
                .map(DriverDevice::model)
                .filter(model -> !model.isEmpty())
                .distinct()
                .count();
        if (models > 1
                && !BY_PCI.equals(variables.get(ORDER))
                && list.entries().size() < devices.size()
                && list.entries().stream().anyMatch(entry -> entry.matches("[0-9]+"))) {
            throw new Refusal(
                    list + " is ambiguous: the host's GPUs are of " + models
                            + " models, and CUDA numbers them by speed",
                    "Set " + ORDER + "=" + BY_PCI + " to mean the numbers of nvidia-smi, or list UUIDs.");
        }
    }

    private List<Gpu> all() {
        return numbered.stream().flatMap(List::stream).toList();
    }

    private List<Gpu> pick(GpuList list) {
        return list.pick(numbered, entry -> named(entry, list));
    }

    private List<Gpu> named(String entry, GpuList list) {
        if (entry.matches("GPU-.+")
                && wholes.stream().noneMatch(gpu -> gpu.uuid().isEmpty())) {
            return numbered.get(wholes.indexOf(list.withUuid(entry, wholes)));
        }
        boolean known = all().stream().anyMatch(gpu -> GpuList.startsUuid(entry, gpu.uuid()));
        if (known || fromDriver || !entry.matches("(GPU|MIG)-.+")) {
            return List.of(list.withUuid(entry, all()));
        }
        // A file need not have the UUID. An old driver's name of a MIG device has that of its GPU in it.
        int gpu = wholes.stream()
                .filter(whole -> !whole.uuid().isEmpty() && entry.startsWith("MIG-" + whole.uuid() + "/"))
                .map(Gpu::id)
                .findFirst()
                .orElse(GpuIds.UNKNOWN_GPU);
        return List.of(new Gpu(GpuIds.ofNamedPart(gpu, entry), entry, entry));
    }

    @Override
    List<Integer> show(List<Gpu> gpus, Environment rank) {
        return listIn(VISIBLE, gpus, rank.set(ORDER, BY_PCI));
    }
}
