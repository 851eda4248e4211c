package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/** Deals one node's ranks to its sockets or other parts, and gives each its own cores or threads there. */
final class CpuAssigner {
    /** One rank's CPUs, and the position of their first core or thread in the machine's order. */
    private record Assignment(int position, Ranges cpus) {}

    private final Binding binding;
    private final Topology machine;
    private final int perRank;
    private final List<Ranges> units;

    /** The positions of the units of each part that ranks are dealt to. */
    private final List<List<Integer>> parts = new ArrayList<>();

    private final int[] used;
    private final List<Assignment> assignments = new ArrayList<>();
    private int turn;

    /** Each rank takes {@code perRank} parts of the level {@code unit}. */
    CpuAssigner(Binding binding, Topology machine, Level unit, int perRank) {
        this.binding = binding;
        this.machine = machine;
        this.perRank = perRank;
        units = cpusOf(machine, unit);
        Level spread = binding.across();
        // To deal ranks to the very units that they take is to fill the node in order.
        boolean inOrder = spread == Level.HWTHREAD || (spread == Level.CORE && unit == Level.CORE);
        for (Ranges part : cpusOf(machine, inOrder ? Level.NODE : spread)) {
            List<Integer> own = new ArrayList<>();
            for (int position = 0; position < units.size(); position++) {
                if (part.contains(units.get(position).toArray()[0])) {
                    own.add(position);
                }
            }
            if (!own.isEmpty()) {
                parts.add(own);
            }
        }
        used = new int[parts.size()];
    }

    static List<Ranges> cpusOf(Topology machine, Level level) {
        List<Ranges> cpus = new ArrayList<>();
        for (Topology part : machine.parts(level)) {
            cpus.add(part.cpus());
        }
        return cpus;
    }

    /** Gives the next rank its CPUs. Returns false if it would have to share, and {@code exclusive} forbids that. */
    boolean assignNext(boolean exclusive) {
        // A binding that nobody asked for must always work out, on uneven sockets too.
        boolean fixed = binding.ranksPerPart() > 0 && binding.isSaid() && binding.across() == binding.spread();
        int part = (fixed ? assignments.size() / binding.ranksPerPart() : turn) % parts.size();
        for (int tried = 0; !fixed && tried < parts.size() && !hasRoom(part); tried++) {
            part = (part + 1) % parts.size();
        }
        if (exclusive && !hasRoom(part)) {
            return false;
        }
        List<Integer> own = parts.get(part);
        int first = own.get(used[part] % own.size());
        Ranges cpus = Ranges.NONE;
        for (int i = 0; i < Math.min(perRank, own.size()); i++) {
            cpus = cpus.union(units.get(own.get(used[part]++ % own.size())));
        }
        assignments.add(new Assignment(first, cpus));
        turn = part + 1;
        return true;
    }

    private boolean hasRoom(int part) {
        return used[part] + perRank <= parts.get(part).size();
    }

    /** Returns what each rank has, by local rank. */
    List<Ranges> inOrder() {
        List<Assignment> ordered = new ArrayList<>(assignments);
        if (binding.numbering().isPresent() || binding.bindTo().inOrder) {
            ordered.sort(Comparator.comparingInt(Assignment::position));
        }
        List<Ranges> cpus = new ArrayList<>();
        for (Assignment assignment : ordered) {
            cpus.add(assignment.cpus);
        }
        return numbered(cpus, machine, binding.numbering().orElse(Level.NODE));
    }

    /** Orders the ranks' CPUs so that consecutive ranks go to the parts of that level in turn. */
    static List<Ranges> numbered(List<Ranges> cpus, Topology machine, Level level) {
        if (level == Level.NODE) {
            return cpus;
        }
        List<Iterator<Ranges>> queues = new ArrayList<>();
        for (Ranges part : cpusOf(machine, level)) {
            queues.add(cpus.stream().filter(own -> part.contains(own.get(0))).iterator());
        }
        List<Ranges> ordered = new ArrayList<>();
        while (ordered.size() < cpus.size()) {
            queues.stream().filter(Iterator::hasNext).forEach(queue -> ordered.add(queue.next()));
        }
        return ordered;
    }
}
