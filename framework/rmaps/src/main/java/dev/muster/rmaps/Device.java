package dev.muster.rmaps;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;

/** A GPU or a network adapter, and where it is attached. */
public final class Device {
    /** Who made a device. */
    public enum Vendor {
        NVIDIA,
        AMD,
        INTEL,
        OTHER
    }

    private final String pciAddress;
    private final Vendor vendor;
    private final Ranges nearCpus;
    private final List<String> names;
    private final String uuid;
    private final String model;
    private final boolean fabric;

    private Device(
            String pciAddress,
            Vendor vendor,
            Ranges nearCpus,
            List<String> names,
            String uuid,
            String model,
            boolean fabric) {
        this.pciAddress = pciAddress;
        this.vendor = vendor;
        this.nearCpus = nearCpus;
        this.names = List.copyOf(names);
        this.uuid = uuid;
        this.model = model;
        this.fabric = fabric;
    }

    /** Returns a device that has no name, UUID or model yet. */
    public static Device at(String pciAddress, Vendor vendor, Ranges nearCpus) {
        return new Device(pciAddress, vendor, nearCpus, List.of(), "", "", false);
    }

    public Device withNames(List<String> others) {
        return new Device(pciAddress, vendor, nearCpus, others, uuid, model, fabric);
    }

    public Device withUuid(String other) {
        return new Device(pciAddress, vendor, nearCpus, names, other, model, fabric);
    }

    public Device withModel(String other) {
        return new Device(pciAddress, vendor, nearCpus, names, uuid, other, fabric);
    }

    public Device onFabric() {
        return new Device(pciAddress, vendor, nearCpus, names, uuid, model, true);
    }

    /** Its address as sysfs writes it, such as {@code 0000:3b:00.0}, or "" if it is not on PCI. */
    public String pciAddress() {
        return pciAddress;
    }

    public Vendor vendor() {
        return vendor;
    }

    /** The kernel's numbers for the CPUs nearest to it, including those that the daemon may not use. */
    public Ranges nearCpus() {
        return nearCpus;
    }

    /** What the system calls it, such as {@code mlx5_0}, {@code ib0}, {@code nvml3} or {@code renderD128}. */
    public List<String> names() {
        return names;
    }

    /** Its UUID as its vendor's library writes it, or "" if the source of the topology does not know it. */
    public String uuid() {
        return uuid;
    }

    /** Its product name, or "". */
    public String model() {
        return model;
    }

    /** Whether it is an adapter for RDMA or a cluster's fabric, rather than one for plain Ethernet. */
    public boolean isOnFabric() {
        return fabric;
    }

    static Device read(WireReader in) {
        return new Device(
                in.text(),
                in.choice(Vendor.class),
                Ranges.read(in),
                in.list(WireReader::text),
                in.text(),
                in.text(),
                in.flag());
    }

    void write(WireWriter out) {
        nearCpus.write(out.text(pciAddress).choice(vendor));
        out.list(names, WireWriter::text).text(uuid).text(model).flag(fabric);
    }

    @Override
    public String toString() {
        return pciAddress.isEmpty() ? String.join(",", names) : pciAddress;
    }
}
