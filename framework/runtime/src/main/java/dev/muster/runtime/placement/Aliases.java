package dev.muster.runtime.placement;

import dev.muster.core.Node;
import dev.muster.ras.Host;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds the names under which machines are known already, by the rules that hold for a job's host lists. */
public final class Aliases {
    private static final Host.Origin ORIGIN = new Host.Origin("the names to compare", "");

    private Aliases() {}

    /** Returns a function from each of {@code given} to the known name of the same machine, or else to itself. */
    public static UnaryOperator<String> among(
            Collection<String> known, List<String> given, Node node, NameService nameService) {
        if (known.isEmpty() || known.containsAll(given)) {
            return name -> name;
        }
        Set<String> taken = Set.copyOf(known);
        MachineNames machines = new MachineNames(node, nameService);
        machines.learn(Stream.concat(known.stream(), given.stream())
                .map(name -> Host.stated(name, 0, ORIGIN))
                .toList());
        return name ->
                !taken.contains(name) && taken.contains(machines.firstName(name)) ? machines.firstName(name) : name;
    }
}
