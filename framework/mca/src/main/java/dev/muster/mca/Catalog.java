package dev.muster.mca;

import dev.muster.core.Component;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The components that there are. */
public interface Catalog {
    List<ComponentInfo> components();

    /** Returns the component's one instance, or refuses. */
    Component load(ComponentInfo component);

    /** Gets components ready that are about to be loaded, which is quicker together than one by one. */
    default void prepare(List<ComponentInfo> components) {}

    /** Adds a third party's bundle, or warns that it cannot be used. */
    void addPlugin(Path jar, Consumer<String> warn);
}
