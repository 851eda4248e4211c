package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** The value of {@code --cpu-set}: the part of each node that a job may use. */
public final class CpuSet {
    private static final String KERNEL = "os:";

    private static final String KINDS = "kind:";
    private static final String PERFORMANCE = "performance";
    private static final String EFFICIENCY = "efficiency";

    private final String text;
    private final boolean excludes;
    private final boolean kernelNumbers;
    private final Ranges numbers;

    /** One of the three words for kinds of cores, or "". */
    private final String kinds;

    /** Reads the value, or refuses. */
    public CpuSet(String text) {
        this.text = text;
        excludes = text.startsWith("^");
        String list = text.substring(excludes ? 1 : 0);
        kernelNumbers = list.startsWith(KERNEL);
        kinds = list.startsWith(KINDS) ? KINDS : list.equals(PERFORMANCE) || list.equals(EFFICIENCY) ? list : "";
        numbers = !kinds.isEmpty() && !kinds.equals(KINDS)
                ? Ranges.NONE
                : numbers(list.substring(kernelNumbers ? KERNEL.length() : kinds.length()))
                        .orElseThrow(() -> new Refusal(
                                "--cpu-set cannot be '" + text + "'",
                                "Give cores such as 0-3,8, the kernel's numbers as os:0-3,8, or performance, efficiency or kind:1-2."
                                        + " A ^ in front leaves them out."));
    }

    boolean namesKinds() {
        return !kinds.isEmpty();
    }

    /** Reads a list such as "0-3,8", or returns nothing if it has another form. */
    static Optional<Ranges> numbers(String list) {
        BitSet numbers = new BitSet();
        for (String range : list.split(",", -1)) {
            if (!range.strip().matches("[0-9]{1,5}(-[0-9]{1,5})?")) {
                return Optional.empty();
            }
            String[] ends = range.strip().split("-", -1);
            int first = Integer.parseInt(ends[0]);
            int last = Integer.parseInt(ends[ends.length - 1]);
            if (last < first) {
                return Optional.empty();
            }
            numbers.set(first, last + 1);
        }
        return Optional.of(Ranges.of(numbers.stream().toArray()));
    }

    /** Returns the hardware threads of the parts at those positions, or refuses. */
    static Ranges partsAt(Ranges positions, Level level, Topology machine) {
        List<Ranges> parts = CpuAssigner.cpusOf(machine, level);
        Ranges cpus = Ranges.NONE;
        for (int position : positions.toArray()) {
            if (position >= parts.size()) {
                throw new Refusal(
                        "there is no " + level.noun() + " " + position + " among the "
                                + Binder.available(machine, level) + " that may be used",
                        "Count from 0, among those that are allowed.");
            }
            cpus = cpus.union(parts.get(position));
        }
        return cpus;
    }

    /** Returns the binding that gives each rank the next CPU of the set, in the order in which they are written. */
    public BindTo asListed(Level cpu) {
        if (excludes || namesKinds()) {
            return BindTo.parse(cpu == Level.CORE ? "core" : "hwthread:1");
        }
        StringJoiner entries = new StringJoiner(",", kernelNumbers ? "user:" : cpu.name() + "=", ":no-overload");
        for (String range : text.replace(KERNEL, "").split(",", -1)) {
            for (int number : numbers(range).orElseThrow().toArray()) {
                entries.add(Integer.toString(number));
            }
        }
        return BindTo.parse(entries.toString().toLowerCase(Locale.ROOT));
    }

    /** Returns what is left of the machine, or refuses. Positions count parts of the level {@code cpu}. */
    public Topology within(Topology machine, Level cpu) {
        Ranges named = switch (kinds) {
            case PERFORMANCE -> CoreKinds.performance(machine);
            case EFFICIENCY -> machine.cpus().without(CoreKinds.performance(machine));
            case KINDS -> CoreKinds.at(numbers, machine);
            default -> kernelNumbers ? numbers : partsAt(numbers, cpu, machine);
        };
        Topology left = machine.without(excludes ? named : machine.cpus().without(named));
        if (left.cpus().isEmpty()) {
            throw new Refusal(
                    "--cpu-set " + text + " leaves nothing of " + machine.cpus().named("CPU"),
                    namesKinds() ? CoreKinds.listed(machine) : "Leave the job some of the CPUs that are allowed.");
        }
        return left;
    }

    @Override
    public String toString() {
        return text;
    }
}
