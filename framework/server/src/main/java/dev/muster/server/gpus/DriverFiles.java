package dev.muster.server.gpus;

import dev.muster.rmaps.Device;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds in /proc, /sys and /dev the GPUs that this process may open. It opens none, since that can take seconds. */
final class DriverFiles {
    private static final String NVIDIA = "proc/driver/nvidia";
    private static final String PCI = "sys/bus/pci/devices";

    private final Path root;

    DriverFiles(Path root) {
        this.root = root;
    }

    /** Whether the GPU is in this machine, as one from a file of another machine is not. */
    boolean has(Device gpu) {
        return !gpu.pciAddress().isEmpty()
                && read(root.resolve(PCI).resolve(gpu.pciAddress()).resolve("class"))
                        .matches("(?s)0x(03|12).*");
    }

    /** WSL has a device of its own, and a sandbox may have the devices without /proc. */
    boolean hasNvidiaDriver() {
        return Stream.of(NVIDIA, "dev/nvidiactl", "dev/dxg").anyMatch(path -> Files.exists(root.resolve(path)));
    }

    boolean hasMigDevices() {
        return list(root.resolve(NVIDIA + "/capabilities"), "gpu[0-9]+").stream()
                .anyMatch(gpu -> !list(gpu.resolve("mig"), "gi[0-9]+").isEmpty());
    }

    /** Returns them in PCI order. The number of a GPU's device file need not follow that. */
    List<DriverDevice> nvidia(List<Device> attached) {
        List<DriverDevice> devices = new ArrayList<>();
        for (Device gpu : attached) {
            String information = read(
                    root.resolve(NVIDIA + "/gpus").resolve(gpu.pciAddress()).resolve("information"));
            String minor = field(information, "Device Minor:");
            String uuid = field(information, "GPU UUID:");
            if (minor.matches("[0-9]+")
                    && mayOpen("nvidia" + minor)
                    && !field(information, "GPU Excluded:").equals("Yes")) {
                devices.add(new DriverDevice(
                        gpu.pciAddress(),
                        uuid.matches("GPU-[-0-9a-f]+") ? uuid : gpu.uuid(),
                        field(information, "Model:"),
                        List.of()));
            }
        }
        return devices;
    }

    /** Returns them in the order of the driver's nodes, which is ROCr's. */
    List<DriverDevice> amd(List<Device> attached) {
        List<DriverDevice> devices = new ArrayList<>();
        for (Path node : list(root.resolve("sys/class/kfd/kfd/topology/nodes"), "[0-9]+")) {
            String properties = read(node.resolve("properties"));
            if (number(properties, "simd_count") > 0
                    && mayOpen("kfd")
                    && mayOpen("dri/renderD" + number(properties, "drm_render_minor"))) {
                long location = number(properties, "location_id");
                String slot = String.format(
                        Locale.ROOT,
                        "%04x:%02x:%02x.",
                        number(properties, "domain"),
                        location >> 8,
                        (location >> 3) & 0x1f);
                // A partition has its own number in the place of the PCI function.
                String exact = slot + (location & 7);
                long id = number(properties, "unique_id");
                devices.add(new DriverDevice(
                        attached.stream().anyMatch(gpu -> gpu.pciAddress().equals(exact)) ? exact : slot + 0,
                        id == 0 ? "" : String.format(Locale.ROOT, "GPU-%016x", id),
                        "",
                        List.of()));
            }
        }
        return devices;
    }

    List<DriverDevice> intel(List<Device> attached) {
        List<DriverDevice> devices = new ArrayList<>();
        for (Device gpu : attached) {
            Path folder = root.resolve(PCI).resolve(gpu.pciAddress());
            if (list(folder.resolve("drm"), "renderD[0-9]+").stream()
                    .anyMatch(node -> mayOpen("dri/" + node.getFileName()))) {
                // The xe driver shows tiles. i915 shows a "gt" for each, and one for the video engine of a GPU in the
                // processor.
                int tiles = list(folder, "tile[0-9]+").size();
                for (Path card : gpu.pciAddress().startsWith("0000:00:")
                        ? List.<Path>of()
                        : list(folder.resolve("drm"), "card[0-9]+")) {
                    tiles = Math.max(tiles, list(card.resolve("gt"), "gt[0-9]+").size());
                }
                devices.add(new DriverDevice(gpu.pciAddress(), "", "", Collections.nCopies(tiles, "")));
            }
        }
        return devices;
    }

    /** The kernel asks the device cgroup for access(2) as it does for open(2). */
    private boolean mayOpen(String device) {
        Path path = root.resolve("dev").resolve(device);
        return Files.isReadable(path) && Files.isWritable(path);
    }

    private static String field(String text, String name) {
        Matcher line =
                Pattern.compile("(?m)^" + Pattern.quote(name) + "[ \t]+(.*)$").matcher(text);
        return line.find() ? line.group(1).strip() : "";
    }

    private static long number(String text, String name) {
        String value = field(text, name);
        return value.matches("[0-9]{1,20}") ? new BigInteger(value).longValue() : 0;
    }

    /** Returns "" for a file that is missing, or that belongs to a device which the cgroup denies. */
    private static String read(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns the entries with such names, by their numbers. */
    private static List<Path> list(Path folder, String pattern) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> entry.getFileName().toString().matches(pattern))
                    .sorted(Comparator.comparingInt(
                                    (Path entry) -> entry.toString().length())
                            .thenComparing(Path::toString))
                    .toList();
        } catch (IOException e) {
            return List.of();
        }
    }
}
