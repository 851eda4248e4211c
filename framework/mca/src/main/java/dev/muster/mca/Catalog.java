package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The components that there are. */
public interface Catalog {
    /** All, as they declare themselves. */
    List<ComponentInfo> components();

    /** Returns a framework's components to choose from, the preferred first, and loads none. */
    default List<ComponentInfo> ranked(String framework) {
        List<ComponentInfo> all = new ArrayList<>(components());
        all.removeIf(component -> !component.framework().equals(framework));
        all.sort(ComponentInfo::byPreference);
        return all;
    }

    /** Returns the component's one instance, or refuses. */
    Component load(ComponentInfo component);

    /** Gets components ready that are about to be loaded, which is quicker together than one by one. */
    default void prepare(List<ComponentInfo> components) {}

    /** Like {@link #prepare}, for components that are loaded a little later. It may return before it is done. */
    default void prepareInBackground(List<ComponentInfo> components) {}

    /** The third parties' jars, those that were left out too. */
    default List<Plugin> plugins() {
        return List.of();
    }

    /** Says who may have changed the plug-ins, if there are any. */
    default Optional<PluginTrust> trust() {
        return Optional.empty();
    }

    /** Returns what is wrong with a plug-in, if the problem came from loading one or from its code. */
    default Optional<PluginFault> blame(Throwable problem) {
        return Optional.empty();
    }

    /** Returns the jar of the plug-in whose code made the refusal, if one did. */
    default Optional<String> authorOf(Refusal refusal) {
        return Optional.empty();
    }

    /** Takes the components of the faulty jar off the list, and returns the warning to give. */
    default String leaveOut(PluginFault fault) {
        throw fault.refusal();
    }

    /** Tells the user of this process. */
    default void warn(String warning) {}
}
