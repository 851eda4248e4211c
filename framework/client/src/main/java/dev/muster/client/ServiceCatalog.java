package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Component;
import dev.muster.core.Provides;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The components that {@code META-INF/services} lists on the class path. */
final class ServiceCatalog implements Catalog {
    private final List<ComponentInfo> components = new ArrayList<>();
    private final Map<String, Supplier<Component>> makers = new HashMap<>();
    private final Map<String, Component> made = new ConcurrentHashMap<>();

    ServiceCatalog() {
        for (ServiceLoader.Provider<Component> provider :
                ServiceLoader.load(Component.class, Component.class.getClassLoader()).stream()
                        .toList()) {
            Provides declared = provider.type().getAnnotation(Provides.class);
            if (declared != null) {
                String name = provider.type().getName();
                components.add(new ComponentInfo(
                        declared.framework(), declared.name(), declared.priority(), name, "", declared.variable()));
                makers.put(name, provider);
            }
        }
    }

    @Override
    public List<ComponentInfo> components() {
        return components;
    }

    @Override
    public Component load(ComponentInfo component) {
        return made.computeIfAbsent(
                component.className(), name -> requireNonNull(makers.get(name)).get());
    }
}
