package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Level Zero numbers tiles, or in its composite hierarchy cards, whose tiles are then named as in {@code 0.1}. */
final class IntelGpus extends VendorGpus {
    static final String HIERARCHY = "ZE_FLAT_DEVICE_HIERARCHY";

    private static final String MASK = "ZE_AFFINITY_MASK";

    /** Cards are in PCI order either way. With 1, a GPU in the processor would come before them and shift their numbers. */
    private static final String PROCESSORS_FIRST = "ZE_ENABLE_PCI_ID_DEVICE_ORDER";

    private static final String COMPOSITE = "COMPOSITE";

    /** The hierarchy of the job's ranks. */
    private final String hierarchy;

    /** {@code variables} are those of the job on top of its host's. */
    IntelGpus(Topology machine, List<DriverDevice> devices, Map<String, String> variables) {
        super(machine, devices);
        hierarchy = hierarchyOf(variables);
    }

    private static String hierarchyOf(Map<String, String> variables) {
        String given = variables.getOrDefault(
                HIERARCHY, variables.getOrDefault(MASK, "").contains(".") ? COMPOSITE : "FLAT");
        if (!List.of("FLAT", "COMBINED", COMPOSITE).contains(given)) {
            throw new Refusal(HIERARCHY + " cannot be '" + given + "'", "Give FLAT, COMPOSITE or COMBINED.");
        }
        return given;
    }

    @Override
    List<String> lists() {
        return List.of(MASK);
    }

    @Override
    List<Gpu> allowedBy(Map<String, String> variables) {
        String mask = variables.getOrDefault(MASK, "default");
        if (mask.equals("default")) {
            return numbered(hierarchy);
        }
        String own = hierarchyOf(variables);
        GpuList list = new GpuList(MASK, mask);
        List<Gpu> picked = list.pick(GpuList.singly(numbered(own)), entry -> {
            List<Gpu> tile =
                    tiles(own).stream().filter(gpu -> gpu.name().equals(entry)).toList();
            if (tile.isEmpty()) {
                throw list.unknown(entry);
            }
            return tile;
        });
        // The mask may be of another hierarchy than the ranks get, so each device takes its name in theirs.
        List<Gpu> allowed = new ArrayList<>();
        for (Gpu gpu : picked) {
            List<Gpu> names =
                    hierarchy.equals(COMPOSITE) && !GpuIds.isPart(gpu.id()) ? numbered(hierarchy) : tiles(hierarchy);
            names.stream().filter(other -> GpuIds.overlap(other.id(), gpu.id())).forEach(allowed::add);
        }
        return allowed;
    }

    private List<Gpu> numbered(String mode) {
        if (!mode.equals(COMPOSITE)) {
            return tiles(mode);
        }
        List<Gpu> cards = new ArrayList<>();
        for (int card = 0; card < devices.size(); card++) {
            cards.add(new Gpu(numberOf(card), Integer.toString(card), ""));
        }
        return cards;
    }

    private List<Gpu> tiles(String mode) {
        List<Gpu> tiles = new ArrayList<>();
        for (int card = 0; card < devices.size(); card++) {
            int count = Math.max(1, devices.get(card).parts().size());
            for (int tile = 0; tile < count; tile++) {
                tiles.add(new Gpu(
                        count == 1 ? numberOf(card) : GpuIds.ofPart(numberOf(card), tile),
                        mode.equals(COMPOSITE) ? card + "." + tile : Integer.toString(tiles.size()),
                        ""));
            }
        }
        return tiles;
    }

    /** The mask is written in ascending order, since not every version of the driver keeps another. Tiles of one card are one device. */
    @Override
    List<Integer> show(List<Gpu> gpus, Environment rank) {
        List<Gpu> sorted = gpus.stream()
                .sorted(Comparator.comparingInt(IntelGpus::rootOf).thenComparing(Gpu::name))
                .toList();
        List<Integer> _ = listIn(MASK, sorted, rank.set(HIERARCHY, hierarchy).set(PROCESSORS_FIRST, 0));
        List<Integer> roots = sorted.stream().map(IntelGpus::rootOf).distinct().toList();
        return gpus.stream().map(gpu -> roots.indexOf(rootOf(gpu))).toList();
    }

    private static int rootOf(Gpu gpu) {
        return Integer.parseInt(gpu.name().split("\\.", 2)[0]);
    }
}
