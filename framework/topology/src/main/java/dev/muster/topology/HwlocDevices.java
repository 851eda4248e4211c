package dev.muster.topology;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Device.Vendor;
import dev.muster.rmaps.TopologyBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks the GPUs and the network adapters from hwloc's devices. Most builds of hwloc know a GPU only by its PCI class. */
final class HwlocDevices {
    private static final Pattern ADDRESS = Pattern.compile("[0-9a-f]{4,8}:([0-9a-f]{2}):[0-9a-f]{2}\\.[0-9a-f]");
    private static final Pattern CLASS_VENDOR_MODEL =
            Pattern.compile("(\\p{XDigit}{1,4}) \\[(\\p{XDigit}{4}):(\\p{XDigit}{4})].*");
    /** The names that the vendors' own libraries give to whole GPUs. */
    private static final Pattern COMPUTE_NAME = Pattern.compile("(nvml|cuda|rsmi|ze)\\d+");

    private static final int NETWORK_CLASSES = 0x02;
    private static final int DISPLAY_CLASSES = 0x03;
    private static final int ACCELERATOR_CLASSES = 0x12;
    private static final int VGA = 0x0300;
    /** InfiniBand under both of its classes, and Omni-Path. */
    private static final List<Integer> FABRICS = List.of(0x0207, 0x0c06, 0x0208);
    /** Slingshot and BXI have classes that say nothing. */
    private static final Pattern FABRIC_NAME = Pattern.compile("(hsn|cxi|bxi)\\d+");

    /** From version 3 on, the type of an OS device is a set of bits. */
    private final boolean typesAreBits;

    private final List<Device> gpus = new ArrayList<>();
    /** Graphics of AMD and Intel that may be part of a processor. They count only where there is no other GPU. */
    private final List<Device> desktopGpus = new ArrayList<>();
    /** By library. Each of NVIDIA's two names the same GPUs. */
    private final Map<String, List<Device>> gpusWithoutPci = new HashMap<>();

    private final List<Device> nics = new ArrayList<>();

    HwlocDevices(int version) {
        typesAreBits = version >= 3;
    }

    void addPci(HwlocObject pci, Ranges nearCpus) {
        Matcher address = ADDRESS.matcher(pci.text("pci_busid").toLowerCase(Locale.ROOT));
        Matcher ids = CLASS_VENDOR_MODEL.matcher(pci.text("pci_type"));
        if (!address.matches() || !ids.matches()) {
            throw pci.malformed(address.matches() ? "pci_type" : "pci_busid");
        }
        int pciClass = Integer.parseInt(ids.group(1), 16);
        List<HwlocObject> osDevices = pci.children("object").stream()
                .filter(child -> child.type().equals("OSDev"))
                .toList();
        Device device = describe(
                Device.at(address.group(), vendor(Integer.parseInt(ids.group(2), 16)), nearCpus)
                        .withModel(pci.info("PCIDevice")),
                osDevices);
        boolean computes = hasName(device, COMPUTE_NAME);
        boolean onRootBus = address.group(1).equals("00");
        if (computes || isGpu(device.vendor(), pciClass, Integer.parseInt(ids.group(3), 16), onRootBus)) {
            boolean desktop = device.vendor() != Vendor.NVIDIA
                    && (pciClass == VGA
                            || (device.vendor() == Vendor.INTEL
                                    && address.group().endsWith(":00:02.0")));
            (desktop ? desktopGpus : gpus).add(device);
        } else if (FABRICS.contains(pciClass)
                || hasName(device, FABRIC_NAME)
                || osDevices.stream().anyMatch(this::isOpenFabrics)) {
            nics.add(device.onFabric());
        } else if (pciClass >> 8 == NETWORK_CLASSES) {
            nics.add(device);
        }
    }

    private static boolean isGpu(Vendor vendor, int pciClass, int model, boolean onRootBus) {
        boolean display = pciClass >> 8 == DISPLAY_CLASSES;
        return switch (vendor) {
            case NVIDIA -> display;
            // Models 0x3000 to 0x5fff are the Rage, the ES1000 and their kin, which server boards have for a console.
            case AMD -> pciClass >> 8 == ACCELERATOR_CLASSES || (display && (model < 0x3000 || model > 0x5fff));
            // A processor's own graphics are on the root bus.
            case INTEL -> display && !onRootBus;
            case OTHER -> false;
        };
    }

    /** Takes an OS device that is below no PCI device, as a GPU is on a Jetson or under WSL. */
    void addWithoutPci(HwlocObject osDevice, Ranges nearCpus) {
        Matcher name = COMPUTE_NAME.matcher(osDevice.text("name"));
        if (name.matches()) {
            Vendor vendor = switch (name.group(1)) {
                case "rsmi" -> Vendor.AMD;
                case "ze" -> Vendor.INTEL;
                default -> Vendor.NVIDIA;
            };
            gpusWithoutPci
                    .computeIfAbsent(name.group(1), _ -> new ArrayList<>())
                    .add(describe(Device.at("", vendor, nearCpus), List.of(osDevice)));
        }
    }

    void addTo(TopologyBuilder builder) {
        List<Device> chosen = gpus.isEmpty() ? desktopGpus : gpus;
        for (String library : List.of("nvml", "cuda", "rsmi", "ze")) {
            chosen = chosen.isEmpty() ? gpusWithoutPci.getOrDefault(library, List.of()) : chosen;
        }
        chosen.forEach(builder::gpu);
        nics.forEach(builder::nic);
    }

    private static Device describe(Device bare, List<HwlocObject> osDevices) {
        Device device = bare.withNames(
                osDevices.stream().map(osDevice -> osDevice.text("name")).toList());
        for (HwlocObject osDevice : osDevices) {
            String uuid = osDevice.info("NVIDIAUUID", "AMDUUID", "LevelZeroUUID");
            String model = osDevice.info("GPUModel", "LevelZeroModel");
            device = uuid.isEmpty() ? device : device.withUuid(uuid);
            device = model.isEmpty() ? device : device.withModel(model);
        }
        return device;
    }

    private static boolean hasName(Device device, Pattern pattern) {
        return device.names().stream().anyMatch(pattern.asMatchPredicate());
    }

    private boolean isOpenFabrics(HwlocObject osDevice) {
        long type = osDevice.number("osdev_type", 0);
        return typesAreBits ? (type & 32) != 0 : type == 3;
    }

    private static Vendor vendor(int id) {
        return switch (id) {
            case 0x10de -> Vendor.NVIDIA;
            case 0x1002 -> Vendor.AMD;
            case 0x8086 -> Vendor.INTEL;
            default -> Vendor.OTHER;
        };
    }
}
