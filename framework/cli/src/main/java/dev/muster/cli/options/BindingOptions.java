package dev.muster.cli.options;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.runtime.binding.BindTo;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.CpuSet;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.binding.MemoryBinding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The options that say which CPUs each rank gets. */
final class BindingOptions {
    /** mpirun's word for what a CPU set does by itself. */
    private static final String WHOLE_SET = "cpu-list";

    private BindingOptions() {}

    /** Reads them from one command line per program, or refuses. */
    static Binding read(List<CommandLine> lines, MapBy mapBy, Optional<Level> rankBy) {
        BindTo general = BindTo.UNSAID;
        List<BindTo> bySize = new ArrayList<>();
        for (BindTo value : values(lines, mapBy.device == null ? "" : ":near=" + mapBy.device)) {
            requireOneWayToDeal(value, mapBy);
            Level bound = value.plainLevel().orElse(Level.CORE);
            if (mapBy.cpusPerRank > 1
                    && (bound == Level.PACKAGE || bound == Level.NUMA || bound.isCache() || value.isToDevices())) {
                throw new Refusal(
                        "PE=" + mapBy.cpusPerRank + " contradicts --bind-to " + value,
                        "With PE=, bind to core, hwthread or none.");
            }
            if (value.maxRanks() > 0) {
                bySize.add(value);
            } else {
                general = value;
            }
        }
        if (general.onlyQualifies() && mapBy.cpusPerRank == 0 && PlacementOption.PER_SOCKET.isIn(lines)) {
            general = BindTo.parse("socket").with(general.toString());
        }
        if (general.onlyQualifies()
                && mapBy.cpusPerRank == 0
                && !PlacementOption.GPUS_PER_RANK.isIn(lines)
                && !mapBy.ordered
                && !isOrdered(lines)) {
            general = implied(general, mapBy.spread);
        }
        boolean byThread =
                mapBy.spread == Level.HWTHREAD || general.plainLevel().orElse(Level.CORE) == Level.HWTHREAD;
        Level cpu = mapBy.cpu.orElse(byThread ? Level.HWTHREAD : Level.CORE);
        CpuSet cpuSet = mapBy.cpuSet == null ? null : new CpuSet(mapBy.cpuSet);
        if (mapBy.ordered || isOrdered(lines)) {
            general = ordered(general, cpuSet, cpu, mapBy.cpusPerRank);
        }
        String memory = PlacementOption.BIND_MEMORY.value(lines);
        String gpus = PlacementOption.GPUS_PER_RANK.value(lines);
        return new Binding(
                mapBy.spread,
                mapBy.ranksPerPart,
                mapBy.cpusPerRank,
                rankBy.orElse(Level.NODE) == Level.NODE ? Optional.empty() : rankBy,
                cpu,
                cpuSet == null ? "" : cpuSet.toString(),
                mapBy.oversubscribe,
                general,
                bySize,
                Map.of(),
                memory == null ? "" : MemoryBinding.checked(memory),
                gpus == null ? Optional.empty() : Optional.of(GpusPerRank.parse(gpus)));
    }

    /** Mapping by a cache or near a device would do nothing for ranks that are left unbound. */
    private static BindTo implied(BindTo qualifiers, Level spread) {
        if (!qualifiers.isNear() && !spread.isCache()) {
            return qualifiers;
        }
        return BindTo.parse(qualifiers.isNear() ? "numa" : spread.name().toLowerCase(Locale.ROOT))
                .with(qualifiers.toString());
    }

    private static void requireOneWayToDeal(BindTo value, MapBy mapBy) {
        boolean inOrder = mapBy.spread == Level.NODE || mapBy.spread == Level.CORE || mapBy.spread == Level.HWTHREAD;
        if ((value.isNear() || value.isToDevices()) && (!inOrder || mapBy.ranksPerPart > 0)) {
            throw new Refusal(
                    "mapping by " + mapBy.spread.noun() + " contradicts --bind-to " + value,
                    "The devices decide where ranks go inside a host. Map by slot, node or ppr:N:node.");
        }
    }

    private static boolean isOrdered(List<CommandLine> lines) {
        for (Option use : PlacementOption.BIND_TO.uses(lines)) {
            if (use.getValue().equalsIgnoreCase(WHOLE_SET + ":ordered")) {
                return true;
            }
        }
        return false;
    }

    /** Each rank gets the next CPU of the set. A qualifier of {@code given} still holds. */
    private static BindTo ordered(BindTo given, @Nullable CpuSet cpuSet, Level cpu, int cpusPerRank) {
        if (cpusPerRank > 1 || (!given.onlyQualifies() && given.plainLevel().orElse(Level.NODE) != cpu)) {
            throw PlacementOption.contradiction(
                    "ORDERED", cpusPerRank > 1 ? "PE=" + cpusPerRank : "--bind-to " + given);
        }
        BindTo each = cpuSet == null ? BindTo.parse(cpu.name()) : cpuSet.asListed(cpu);
        return each.with(given.toString().replaceFirst("^[^:,]*", ""));
    }

    /** Returns one value of {@code --bind-to} for each size of job. A use that has only qualifiers adds them to all. */
    private static List<BindTo> values(List<CommandLine> lines, String ofMapping) {
        Map<Integer, BindTo> bySize = new LinkedHashMap<>();
        String qualifiers = ofMapping;
        for (Option use : PlacementOption.BIND_TO.uses(lines)) {
            String text = use.getValue().strip();
            BindTo value = BindTo.parse(
                    text.equalsIgnoreCase(WHOLE_SET) || text.equalsIgnoreCase(WHOLE_SET + ":ordered") ? "" : text);
            if (value.onlyQualifies()) {
                qualifiers = qualifiers.concat(value.toString());
                continue;
            }
            value.requireListAsItIs();
            BindTo earlier = bySize.put(value.maxRanks(), value);
            if (earlier != null && !earlier.toString().equalsIgnoreCase(value.toString())) {
                throw Syntax.givenTwice(use, earlier.toString());
            }
        }
        // The value for any size comes later, if there is one, and takes this one's place.
        List<BindTo> values = new ArrayList<>(List.of(BindTo.parse(qualifiers)));
        for (BindTo value : bySize.values()) {
            values.add(value.with(qualifiers));
        }
        return values;
    }
}
