package dev.muster.cli.map;

import dev.muster.cli.text.Table;
import dev.muster.core.Ranges;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.binding.Drawing;
import dev.muster.runtime.gpus.GpuIds;
import dev.muster.runtime.gpus.RankPlace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What {@code muster map} shows of one host's GPUs. */
final class GpuTable {
    private GpuTable() {}

    /** Returns a table of the ranks, and one of their GPUs. */
    static String of(Topology machine, int[] ranks, List<RankPlace> places) {
        Table ofRanks = new Table("RANK", "GPUS", "CPUS", "GPUS BY SOCKET", "SOCKETS AND CORES");
        Ranges used = Ranges.NONE;
        for (int local = 0; local < ranks.length; local++) {
            RankPlace place = places.get(local);
            Ranges numbers = GpuIds.numbers(place.gpus());
            used = used.union(numbers);
            ofRanks.add(
                    Integer.toString(ranks[local]),
                    GpuIds.text(place.gpus()),
                    place.cpus().isEmpty() ? "any" : place.cpus().toString(),
                    drawing(machine, numbers),
                    Drawing.of(machine, place.cpus()));
        }
        return ofRanks + described(machine, used);
    }

    /** Returns a table of all of the host's GPUs, or "" if none is known. */
    static String ofAll(Topology machine) {
        return machine.gpus().isEmpty()
                ? ""
                : described(machine, Ranges.below(machine.gpus().size()));
    }

    private static String described(Topology machine, Ranges numbers) {
        Table ofGpus = new Table("GPU", "PCI ADDRESS", "NEAR CPUS", "MODEL AND UUID");
        for (int number : numbers.toArray()) {
            if (number < machine.gpus().size()) {
                Device gpu = machine.gpus().get(number);
                String model = gpu.model().isEmpty() ? gpu.vendor().name() : gpu.model();
                ofGpus.add(
                        Integer.toString(number),
                        gpu.toString(),
                        gpu.nearCpus().toString(),
                        (model + " " + gpu.uuid()).strip());
            }
        }
        return ofGpus.toString();
    }

    /** Such as {@code [.G][..]}. A GPU that is near none of the sockets that may be used comes after them. */
    private static String drawing(Topology machine, Ranges own) {
        List<Ranges> sockets =
                machine.parts(Level.PACKAGE).stream().map(Topology::cpus).toList();
        List<StringBuilder> marks = IntStream.rangeClosed(0, sockets.size())
                .mapToObj(_ -> new StringBuilder())
                .toList();
        for (int number = 0; number < machine.gpus().size(); number++) {
            Ranges near = machine.gpus().get(number).nearCpus();
            int socket = (int)
                    sockets.stream().takeWhile(cpus -> !cpus.overlaps(near)).count();
            marks.get(socket).append(own.contains(number) ? 'G' : '.');
        }
        return marks.subList(0, sockets.size()).stream().collect(Collectors.joining("][", "[", "]")) + marks.getLast();
    }
}
