package dev.muster.ras.hosts;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.ras.Ras;
import dev.muster.ras.Scheduler;
import java.util.List;

/** Keeps a job off this machine, which may be a login node, inside an allocation whose hosts no component has found. */
final class UnreadAllocation {
    private UnreadAllocation() {}

    /** Refuses, unless the allocation is this machine or the user has left its component out. */
    static void check(Scheduler scheduler, Node node) {
        Environment variables = node.environment();
        if (scheduler.grantsOnlyThisMachine(variables) || isIgnored(scheduler, node)) {
            return;
        }
        String mark = scheduler.mark(variables).orElseThrow();
        String file = scheduler.hostfileVariable();
        String cause = scheduler.component().isEmpty()
                ? "Muster has no ras component for " + scheduler.name()
                : "the list of its hosts is not set, or ras-" + scheduler.component() + " is not in use";
        throw new Refusal(
                "cannot read the allocation of this " + scheduler.name() + " job (" + mark + " is set): " + cause,
                "Name its hosts with "
                        + (variables.text(file).isPresent() ? "--hostfile \"$" + file + "\"" : "--host or --hostfile")
                        + ", or run on this machine alone with --mca ras hosts.");
    }

    private static boolean isIgnored(Scheduler scheduler, Node node) {
        String chosen = node.get(Parameter.text(Ras.FRAMEWORK, "", "")).replace(" ", "");
        return chosen.startsWith("^")
                ? List.of(chosen.substring(1).split(",", -1)).contains(scheduler.component())
                : chosen.split(",", -1)[0].equals("hosts");
    }
}
