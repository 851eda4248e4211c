package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.Topology.CoreKind;
import java.util.List;
import java.util.StringJoiner;

/** Finds the CPUs that {@code performance}, {@code efficiency} and {@code kind:LIST} stand for. */
final class CoreKinds {
    private CoreKinds() {}

    /** Where all cores are alike, they count as performance cores. Refuses if the machine does not say which those are. */
    static Ranges performance(Topology machine) {
        List<CoreKind> kinds = machine.coreKinds();
        if (kinds.size() < 2) {
            return machine.cpus();
        }
        String best = kinds.getLast().name();
        if (best.isEmpty() && kinds.size() > 2) {
            throw new Refusal(
                    "the host has " + kinds.size() + " kinds of cores, and does not say which are performance cores",
                    "Choose by number, as in --cpu-set kind:" + (kinds.size() - 1) + ". " + listed(machine));
        }
        // Cores of one design differ in their top speed, which makes several kinds of one name.
        Ranges cpus = kinds.getLast().cpus();
        for (CoreKind kind : kinds) {
            cpus = !best.isEmpty() && kind.name().equals(best) ? cpus.union(kind.cpus()) : cpus;
        }
        return cpus;
    }

    /** Returns the CPUs of the kinds at those positions, or refuses. */
    static Ranges at(Ranges positions, Topology machine) {
        List<CoreKind> kinds = kindsOf(machine);
        Ranges cpus = Ranges.NONE;
        for (int position : positions.toArray()) {
            if (position >= kinds.size()) {
                throw new Refusal("the host has no cores of kind " + position, listed(machine));
            }
            cpus = cpus.union(kinds.get(position).cpus());
        }
        return cpus;
    }

    /** A sentence that gives each kind's CPUs. */
    static String listed(Topology machine) {
        List<CoreKind> kinds = kindsOf(machine);
        if (kinds.size() == 1) {
            return "All of its cores are of one kind, which counts as performance and has the number 0.";
        }
        StringJoiner text = new StringJoiner("; ", "From the most frugal to the most powerful: ", ".");
        for (int kind = 0; kind < kinds.size(); kind++) {
            text.add("kind " + kind + " has " + kinds.get(kind).cpus().named("CPU"));
        }
        return text.toString();
    }

    private static List<CoreKind> kindsOf(Topology machine) {
        return machine.coreKinds().isEmpty() ? List.of(new CoreKind("", machine.cpus())) : machine.coreKinds();
    }
}
