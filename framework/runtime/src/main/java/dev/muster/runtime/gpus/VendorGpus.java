package dev.muster.runtime.gpus;

import dev.muster.core.Environment;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.gpus.GpuReport.DriverDevice;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One node's GPUs, as their vendor's library numbers, picks and hides them. */
abstract class VendorGpus {
    final Topology machine;

    /** Those that can be opened, in the library's order. */
    final List<DriverDevice> devices;

    VendorGpus(Topology machine, List<DriverDevice> devices) {
        this.machine = machine;
        this.devices = devices;
    }

    /** The variables that limit the library. */
    abstract List<String> lists();

    /** Returns what a process with these variables may use, in the order of its list or else in PCI order; or refuses. */
    abstract List<Gpu> allowedBy(Map<String, String> variables);

    /** Makes the library see just these, and returns the number by which it then knows each. */
    abstract List<Integer> show(List<Gpu> gpus, Environment rank);

    /** Returns the number in PCI order of the device at that place. One that the topology lacks comes after all that it has. */
    final int numberOf(int place) {
        List<Device> known = machine.gpus();
        String address = devices.get(place).pciAddress();
        return IntStream.range(0, known.size())
                .filter(number ->
                        !address.isEmpty() && known.get(number).pciAddress().equals(address))
                .findFirst()
                .orElse(known.size() + place);
    }

    static List<Integer> listIn(String variable, List<Gpu> gpus, Environment rank) {
        rank.set(variable, String.join(",", gpus.stream().map(Gpu::name).toList()));
        return IntStream.range(0, gpus.size()).boxed().toList();
    }
}
