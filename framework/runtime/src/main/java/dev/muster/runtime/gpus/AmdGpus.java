package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** ROCr numbers the GPUs in the kernel driver's order, and HIP's and OpenCL's lists count among those that ROCr's leaves. */
final class AmdGpus extends VendorGpus {
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";

    /** HIP reads the first, or else the second. OpenCL reads the third. */
    private static final List<String> ON_TOP =
            List.of("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL");

    private final List<Gpu> all = new ArrayList<>();

    AmdGpus(Topology machine, List<DriverDevice> devices) {
        super(machine, devices);
        List<String> addresses = devices.stream().map(DriverDevice::pciAddress).toList();
        for (int place = 0; place < devices.size(); place++) {
            String address = addresses.get(place);
            String uuid = devices.get(place).uuid();
            int part = (int)
                    addresses.subList(0, place).stream().filter(address::equals).count();
            boolean partitioned = addresses.indexOf(address) != addresses.lastIndexOf(address);
            all.add(new Gpu(
                    partitioned ? GpuIds.ofPart(numberOf(place), part) : numberOf(place),
                    Integer.toString(place),
                    uuid.isEmpty() || uuid.startsWith("GPU-") ? uuid : "GPU-" + uuid));
        }
    }

    @Override
    List<String> lists() {
        return Stream.concat(Stream.of(ROCR), ON_TOP.stream()).toList();
    }

    @Override
    List<Gpu> allowedBy(Map<String, String> variables) {
        // The driver numbers a GPU for the display too, which the topology leaves out beside others.
        List<Gpu> visible = visibleWith(variables);
        return all.stream().anyMatch(this::isInTopology)
                ? visible.stream().filter(this::isInTopology).toList()
                : visible;
    }

    private boolean isInTopology(Gpu gpu) {
        return GpuIds.gpuOf(gpu.id()) < machine.gpus().size();
    }

    private List<Gpu> visibleWith(Map<String, String> variables) {
        String lower = variables.get(ROCR);
        List<Gpu> left = lower == null ? all : pick(new GpuList(ROCR, lower), all);
        for (String name : ON_TOP) {
            String upper = variables.get(name);
            if (upper != null) {
                // Slurm writes the same list into all of them, and does not mean one to count within another.
                return upper.equals(lower) ? left : pick(new GpuList(name, upper), left);
            }
        }
        return lower == null
                ? all.stream()
                        .sorted(Comparator.comparingInt(gpu -> GpuIds.gpuOf(gpu.id())))
                        .toList()
                : left;
    }

    private static List<Gpu> pick(GpuList list, List<Gpu> among) {
        return list.pick(GpuList.singly(among), entry -> List.of(list.withUuid(entry, among)));
    }

    @Override
    List<Integer> show(List<Gpu> gpus, Environment rank) {
        return listIn(ROCR, gpus, rank.removeIf(ON_TOP::contains));
    }
}
