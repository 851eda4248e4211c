package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Components that a test declares, with a record of which were loaded. */
final class FakeCatalog implements Catalog {
    /** The interface of every framework in these tests. */
    record Part(String name, List<Parameter<?>> parameters, Optional<String> reason) implements Component {
        @Override
        public Optional<String> declines(Node node) {
            return reason;
        }
    }

    final Set<String> loaded = new LinkedHashSet<>();
    private final Map<ComponentInfo, Supplier<Component>> makers = new LinkedHashMap<>();

    static Framework<Part> framework(String name, Parameter<?>... baseParameters) {
        return new Framework<>(name, Part.class, List.of(baseParameters));
    }

    FakeCatalog with(String framework, String name, int priority, Parameter<?>... parameters) {
        return making(framework, name, priority, () -> new Part(name, List.of(parameters), Optional.empty()));
    }

    FakeCatalog declining(String framework, String name, int priority, String reason) {
        return making(framework, name, priority, () -> new Part(name, List.of(), Optional.of(reason)));
    }

    FakeCatalog needing(String framework, String name, int priority, String variable) {
        makers.put(
                new ComponentInfo(framework, name, priority, "Part", "test", variable),
                () -> new Part(name, List.of(), Optional.empty()));
        return this;
    }

    FakeCatalog broken(String framework, String name, int priority) {
        return making(framework, name, priority, () -> {
            throw new Refusal("cannot load " + name, "Rebuild it.");
        });
    }

    FakeCatalog making(String framework, String name, int priority, Supplier<Component> maker) {
        makers.put(new ComponentInfo(framework, name, priority, "Part", "test", ""), maker);
        return this;
    }

    @Override
    public List<ComponentInfo> components() {
        return List.copyOf(makers.keySet());
    }

    @Override
    public Component load(ComponentInfo component) {
        loaded.add(component.name());
        return makers.get(component).get();
    }
}
