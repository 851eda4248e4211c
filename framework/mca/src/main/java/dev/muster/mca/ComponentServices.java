package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.AllServiceListener;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/**
 * The components in OSGi's service registry, each under its framework's interface. A service is registered from its
 * bundle's manifest, as a factory, so that the bundle is installed only when the service is first used.
 */
final class ComponentServices implements AllServiceListener {
    private static final String NAME = "name";
    private static final String CLASS = "class";
    private static final String LOCATION = "location";
    private static final String VARIABLE = "variable";
    private static final String WATCHED = "watched";

    private final BundleContext context;
    private final Function<ComponentInfo, Component> maker;
    private final List<Factory> factories = new ArrayList<>();

    /** What the registry last answered for each framework. Any change in the registry discards it. */
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    private record Answer(List<ComponentInfo> ranked, Map<String, ServiceReference<?>> byName) {}

    /** The maker returns a new instance of a component, or refuses. */
    ComponentServices(BundleContext context, Function<ComponentInfo, Component> maker) {
        this.context = context;
        this.maker = maker;
        context.addServiceListener(this);
    }

    /** Such as {@code dev.muster.rmaps.Rmaps}. */
    static String interfaceOf(String framework) {
        // The name Topology belongs to what these components read.
        if (framework.equals("topology")) {
            return "dev.muster.topology.TopologySource";
        }
        return "dev.muster." + framework + "." + Character.toUpperCase(framework.charAt(0)) + framework.substring(1);
    }

    void register(ComponentInfo component) {
        Map<String, Object> properties = new HashMap<>();
        properties.put(NAME, component.name());
        properties.put(Constants.SERVICE_RANKING, component.priority());
        properties.put(CLASS, component.className());
        properties.put(LOCATION, component.location());
        properties.put(VARIABLE, component.variable());
        properties.put(WATCHED, component.watched().toArray(new String[0]));
        Factory factory = new Factory(component);
        factory.registration = context.registerService(
                interfaceOf(component.framework()), factory, FrameworkUtil.asDictionary(properties));
        factories.add(factory);
    }

    /** Takes the components of one bundle out of the registry. */
    void unregister(String location) {
        for (Factory factory : List.copyOf(factories)) {
            if (factory.component.location().equals(location)) {
                factories.remove(factory);
                Objects.requireNonNull(factory.registration).unregister();
            }
        }
    }

    /** Returns the framework's services by their properties, the highest ranking first, and installs no bundle. */
    List<ComponentInfo> ranked(String framework) {
        return answer(framework).ranked();
    }

    /** Returns the service, or refuses. */
    Component get(ComponentInfo component) {
        ServiceReference<?> reference = answer(component.framework()).byName().get(component.name());
        if (reference != null && context.getService(reference) instanceof Component service) {
            return service;
        }
        // OSGi does not pass on what a factory throws.
        for (Factory factory : factories) {
            if (factory.failure != null && factory.component.fullName().equals(component.fullName())) {
                throw factory.failure;
            }
        }
        throw new Refusal(
                component.describe() + " is no longer available", "An earlier warning may say why it was left out.");
    }

    @Override
    public void serviceChanged(ServiceEvent event) {
        for (String type : (String[]) event.getServiceReference().getProperty(Constants.OBJECTCLASS)) {
            answers.remove(type);
        }
    }

    private Answer answer(String framework) {
        String type = interfaceOf(framework);
        Answer answer = answers.get(type);
        if (answer == null) {
            answer = query(framework, type);
            answers.put(type, answer);
        }
        return answer;
    }

    private Answer query(String framework, String type) {
        ServiceReference<?>[] references;
        try {
            references = context.getAllServiceReferences(type, null);
        } catch (InvalidSyntaxException e) {
            throw new IllegalStateException(e);
        }
        Map<String, ServiceReference<?>> byName = new LinkedHashMap<>();
        for (ServiceReference<?> reference : Objects.requireNonNullElse(references, new ServiceReference<?>[0])) {
            if (reference.getProperty(NAME) instanceof String name) {
                ServiceReference<?> rival = byName.get(name);
                byName.put(name, rival == null || reference.compareTo(rival) > 0 ? reference : rival);
            }
        }
        List<ComponentInfo> ranked = new ArrayList<>();
        for (Map.Entry<String, ServiceReference<?>> service : byName.entrySet()) {
            ServiceReference<?> reference = service.getValue();
            ranked.add(new ComponentInfo(
                    framework,
                    service.getKey(),
                    reference.getProperty(Constants.SERVICE_RANKING) instanceof Integer ranking ? ranking : 0,
                    text(reference, CLASS, ""),
                    text(reference, LOCATION, reference.getBundle().getLocation()),
                    text(reference, VARIABLE, ""),
                    reference.getProperty(WATCHED) instanceof String[] watched ? List.of(watched) : List.of()));
        }
        ranked.sort(ComponentInfo::byPreference);
        return new Answer(List.copyOf(ranked), byName);
    }

    private static String text(ServiceReference<?> reference, String property, String otherwise) {
        return reference.getProperty(property) instanceof String text ? text : otherwise;
    }

    /** Gives every bundle the same instance. */
    private final class Factory implements ServiceFactory<Component> {
        private final ComponentInfo component;
        private @Nullable ServiceRegistration<?> registration;
        private @Nullable Component instance;
        private @Nullable RuntimeException failure;

        Factory(ComponentInfo component) {
            this.component = component;
        }

        @Override
        public @Nullable Component getService(Bundle user, ServiceRegistration<Component> own) {
            if (instance == null) {
                try {
                    instance = maker.apply(component);
                } catch (RuntimeException e) {
                    failure = e;
                }
            }
            return instance;
        }

        @Override
        public void ungetService(Bundle user, ServiceRegistration<Component> own, Component service) {}
    }
}
