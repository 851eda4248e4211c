package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The devices that {@code device=} or {@code near=} names on one node. Its ranks take them in turn. */
final class NamedDevices {
    private final Topology whole;
    private final List<Device> devices;

    /** Takes names in lower case with a + between them, or refuses. */
    NamedDevices(String names, Topology whole) {
        this.whole = whole;
        Set<Device> found = new LinkedHashSet<>();
        for (String name : names.split("\\+", -1)) {
            List<Device> named = named(name);
            if (named.isEmpty() && !name.endsWith("*")) {
                throw missing(name);
            }
            found.addAll(named);
        }
        if (found.isEmpty()) {
            throw missing(names);
        }
        devices = List.copyOf(found);
    }

    /** Refuses unless the machine has them. */
    static void require(String names, Topology whole) {
        NamedDevices _ = new NamedDevices(names, whole);
    }

    private List<Device> named(String name) {
        if (name.equals("nic")) {
            List<Device> fabric =
                    whole.nics().stream().filter(Device::isOnFabric).toList();
            return fabric.isEmpty() ? whole.nics() : fabric;
        }
        if (name.equals("gpu")) {
            return whole.gpus();
        }
        if (name.matches("gpu[0-9]{1,5}")) {
            return whole.gpus().stream()
                    .skip(Integer.parseInt(name.substring("gpu".length())))
                    .limit(1)
                    .toList();
        }
        return Stream.concat(whole.nics().stream(), whole.gpus().stream())
                .filter(device -> isCalled(device, name))
                .toList();
    }

    private static boolean isCalled(Device device, String wanted) {
        for (String name : device.names()) {
            String own = name.toLowerCase(Locale.ROOT);
            if (wanted.endsWith("*") ? own.startsWith(wanted.replace("*", "")) : own.equals(wanted)) {
                return true;
            }
        }
        return device.pciAddress().equals(wanted) || device.pciAddress().equals("0000:" + wanted);
    }

    private Refusal missing(String name) {
        List<String> known = new ArrayList<>();
        for (Device nic : whole.nics()) {
            known.addAll(nic.names().isEmpty() ? List.of(nic.pciAddress()) : nic.names());
        }
        for (int gpu = 0; gpu < whole.gpus().size(); gpu++) {
            known.add("gpu" + gpu);
        }
        return new Refusal(
                "the host has no device '" + name + "'",
                known.isEmpty()
                        ? "Its topology shows no network adapter or GPU. Bind to a part, such as numa."
                        : "Name one of " + String.join(", ", known) + ".");
    }

    /** Gives each rank all that {@code usable} has of the CPUs nearest to its device, or refuses. */
    List<Ranges> cpus(int ranks, Topology usable) {
        List<Ranges> cpus = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            Device device = devices.get(rank % devices.size());
            Ranges near = usable.within(device.nearCpus()).cpus();
            if (near.isEmpty()) {
                throw new Refusal(
                        "the device " + device + " is attached to "
                                + device.nearCpus().named("CPU") + ", and only "
                                + usable.cpus().named("CPU") + " may be used",
                        "Name another device, or take the nearest that may be used with --bind-to core:near=NAME.");
            }
            cpus.add(near);
        }
        return cpus;
    }

    /** Gives each rank the free units that are nearest to its device. When too few are left, all are free again. */
    List<Ranges> nearest(int ranks, List<Ranges> units, int perRank) {
        List<List<Ranges>> preferences = new ArrayList<>();
        for (Device device : devices) {
            preferences.add(byDistance(units, device));
        }
        List<Ranges> cpus = new ArrayList<>();
        Set<Ranges> taken = new LinkedHashSet<>();
        for (int rank = 0; rank < ranks; rank++) {
            if (taken.size() + perRank > units.size()) {
                taken.clear();
            }
            List<Ranges> own = preferences.get(rank % devices.size()).stream()
                    .filter(unit -> !taken.contains(unit))
                    .limit(perRank)
                    .toList();
            taken.addAll(own);
            cpus.add(own.stream().reduce(Ranges.NONE, Ranges::union));
        }
        return cpus;
    }

    /** First come the units at the device, and then the others of its socket. */
    private List<Ranges> byDistance(List<Ranges> units, Device device) {
        Ranges near = device.nearCpus();
        Ranges sockets = Binder.widen(near, CpuAssigner.cpusOf(whole, Level.PACKAGE));
        List<Ranges> sorted = new ArrayList<>(units);
        sorted.sort(Comparator.comparingInt(unit -> unit.overlaps(near) ? 0 : unit.overlaps(sockets) ? 1 : 2));
        return sorted;
    }
}
