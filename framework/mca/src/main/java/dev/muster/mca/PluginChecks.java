package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Parameter;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds faulty plug-ins early, and decides whether a run can do without one. A run with no plug-in never loads it. */
record PluginChecks(Catalog catalog, Settings settings, Candidates candidates) {

    void askEach(Framework<?> framework) {
        for (ComponentInfo candidate : candidates.possible(framework)) {
            if (candidate.isPlugin()) {
                Optional<String> _ = candidates.declines(framework, candidate);
            }
        }
    }

    /** Tries the component that would serve, if it is a plug-in that nobody asked for. */
    <T extends Component> void tryFirst(Framework<T> framework, Consumer<T> trial) {
        for (ComponentInfo candidate : candidates.possible(framework)) {
            if (!candidate.isPlugin() || candidates.areNamed(framework)) {
                return;
            }
            if (candidates.declines(framework, candidate).isEmpty()) {
                trial.accept(candidates.load(framework, candidate));
                return;
            }
        }
    }

    /** Returns the warning to give, or throws the problem. */
    String leaveOutOrRefuse(Throwable problem) {
        PluginFault fault = catalog.blame(problem).orElse(null);
        if (fault != null && isDispensable(fault.location())) {
            return catalog.leaveOut(fault);
        }
        if (problem instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) problem;
    }

    /** Whether the jar has components, of which the user has named none. */
    private boolean isDispensable(String location) {
        boolean listed = false;
        for (ComponentInfo component : catalog.components()) {
            if (component.location().equals(location)) {
                Selection given = Selection.parse(
                        component.framework(), settings.text(Parameter.text(component.framework(), "", "")));
                if (!given.excludes() && given.names().contains(component.name())) {
                    return false;
                }
                listed = true;
            }
        }
        return listed;
    }
}
