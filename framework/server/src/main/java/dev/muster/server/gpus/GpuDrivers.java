package dev.muster.server.gpus;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.posix.child.Programs;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import dev.muster.runtime.gpus.NodeGpus;
import dev.muster.services.Services;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks the driver's files, and nvidia-smi only for what they lack, since it takes seconds on a node whose GPUs are idle. */
public final class GpuDrivers implements GpuReport.Reader {
    private static final Duration LIMIT = Duration.ofSeconds(25);
    private static final Pattern LISTED =
            Pattern.compile("(?m)^(?:GPU [0-9]+: (.*)|\\s+MIG .*) \\(UUID: ((?:GPU|MIG)-[^)]+)\\)");

    /** What the files say, and whether that is all there is to know. */
    private record Found(Optional<List<DriverDevice>> devices, boolean complete) {}

    private final Node node;
    private final DriverFiles files;

    public GpuDrivers(Node node, Path root) {
        this.node = node;
        files = new DriverFiles(root);
    }

    @Override
    public void read(Topology machine, Consumer<Optional<List<DriverDevice>>> done) {
        Device.Vendor vendor = NodeGpus.vendorOf(machine);
        List<Device> attached = NodeGpus.gpusOf(machine, vendor);
        call(() -> inFiles(vendor, attached), found -> {
            if (found.complete()) {
                done.accept(found.devices());
                return;
            }
            // Through env, so that a program which is missing is one that fails. It makes the device files, which are
            // read again.
            Runnable _ = Services.of(node)
                    .tools()
                    .ask(
                            List.of("/usr/bin/env", "nvidia-smi", "-L"),
                            LIMIT,
                            printed ->
                                    call(() -> withListing(attached, printed), all -> done.accept(Optional.of(all))));
        });
    }

    @Override
    public void examine() {
        if (files.hasMigDevices()
                && Programs.find(Bytes.utf8("nvidia-smi"), node.environment(), Bytes.utf8("/"))
                        .isEmpty()) {
            throw new Refusal(
                    "the host has MIG devices, and no nvidia-smi to name them, so --gpus-per-rank finds no GPU here",
                    "Put nvidia-smi on the daemon's PATH.");
        }
    }

    private <T> void call(Callable<T> task, Consumer<T> done) {
        Services.of(node).newWorker().call(task, done, problem -> {
            throw new IllegalStateException(problem);
        });
    }

    private Found inFiles(Device.Vendor vendor, List<Device> attached) {
        if (!attached.isEmpty() && attached.stream().noneMatch(files::has)) {
            return new Found(Optional.empty(), true);
        }
        if (vendor != Device.Vendor.NVIDIA) {
            return new Found(
                    Optional.of(vendor == Device.Vendor.AMD ? files.amd(attached) : files.intel(attached)), true);
        }
        List<DriverDevice> devices = files.nvidia(attached);
        boolean lacking = devices.isEmpty()
                || files.hasMigDevices()
                || devices.stream().anyMatch(gpu -> gpu.uuid().isEmpty());
        return new Found(Optional.of(devices), !lacking || !files.hasNvidiaDriver());
    }

    /** Adds what {@code nvidia-smi -L} has printed: the GPUs that can be opened, in PCI order, each with its MIG devices. */
    List<DriverDevice> withListing(List<Device> attached, Bytes printed) {
        List<DriverDevice> opened = files.nvidia(attached);
        List<DriverDevice> listed = new ArrayList<>();
        for (Matcher line = LISTED.matcher(printed.toLatin1()); line.find(); ) {
            if (line.group(1) != null) {
                listed.add(new DriverDevice("", line.group(2), line.group(1), new ArrayList<>()));
            } else if (!listed.isEmpty()) {
                listed.getLast().parts().add(line.group(2));
            }
        }
        if (listed.isEmpty()) {
            // Without the names of MIG devices, a GPU's number would stand for just one of them.
            return files.hasMigDevices() ? List.of() : opened;
        }
        List<String> addresses = opened.size() == listed.size()
                ? opened.stream().map(DriverDevice::pciAddress).toList()
                : attached.stream().map(Device::pciAddress).toList();
        List<DriverDevice> devices = new ArrayList<>();
        for (DriverDevice gpu : listed) {
            String address = opened.stream()
                    .filter(other -> other.uuid().equals(gpu.uuid()))
                    .map(DriverDevice::pciAddress)
                    .findFirst()
                    .orElse(addresses.size() == listed.size() ? addresses.get(devices.size()) : "");
            devices.add(new DriverDevice(address, gpu.uuid(), gpu.model(), gpu.parts()));
        }
        return devices;
    }
}
