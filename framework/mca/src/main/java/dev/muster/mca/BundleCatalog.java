package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;

/** Components as OSGi bundles. Their manifests become services, and a bundle is installed when its service is used. */
public final class BundleCatalog implements Catalog {
    private final BundleContext context;
    private final List<ComponentInfo> components;

    private final Map<String, PluginFault> unloadable = new HashMap<>();
    private @Nullable Plugins plugins;
    private final ComponentServices services;
    private final BuiltInBundles bundles;

    /** The frameworks whose built-in components are not yet in the registry. */
    private final Set<String> unregistered = new HashSet<>();

    /**
     * Takes the built-in components, and installs none yet.
     *
     * @param exportersFor gives, for a bundle's location, those to install with it. All else that it imports must be there already.
     */
    public BundleCatalog(
            BundleContext context, List<ComponentInfo> builtIn, Function<String, List<String>> exportersFor) {
        bundles = new BuiltInBundles(context, exportersFor);
        this.context = context;
        this.components = new ArrayList<>(builtIn);
        services = new ComponentServices(context, this::make);
        for (ComponentInfo component : builtIn) {
            unregistered.add(component.framework());
        }
        // Where no bundle can be started, only this class reads the registry, so a framework can wait until it is used.
        if (canStartBundles()) {
            List.copyOf(unregistered).forEach(this::registerBuiltIn);
        }
    }

    private boolean canStartBundles() {
        return context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.ACTIVE;
    }

    private void registerBuiltIn(String framework) {
        if (unregistered.remove(framework)) {
            for (ComponentInfo component : components) {
                if (component.framework().equals(framework) && !component.isPlugin()) {
                    services.register(component);
                }
            }
        }
    }

    private void add(List<ComponentInfo> ofPlugin) {
        components.addAll(ofPlugin);
        ofPlugin.forEach(services::register);
    }

    @Override
    public List<ComponentInfo> ranked(String framework) {
        registerBuiltIn(framework);
        return services.ranked(framework);
    }

    @Override
    public List<ComponentInfo> components() {
        return Collections.unmodifiableList(components);
    }

    /** On the head: takes third parties' jars. Warns of those that cannot be used, and refuses one that is not safe. */
    public void addPlugins(List<Path> jars, PluginTrust trust, Consumer<String> warn) {
        plugins = new Plugins(context, trust, warn);
        for (Path jar : jars) {
            add(plugins.add(jar, components));
        }
    }

    /** On a daemon: takes the head's plug-ins, and no others. */
    public void expectPlugins(List<Plugin> ofHead, PluginTrust trust, Consumer<String> warn) {
        plugins = new Plugins(context, trust, warn);
        for (Plugin plugin : ofHead) {
            add(plugins.expect(plugin));
        }
    }

    @Override
    public List<Plugin> plugins() {
        return plugins == null ? List.of() : plugins.all();
    }

    @Override
    public Optional<PluginTrust> trust() {
        return plugins == null ? Optional.empty() : Optional.of(plugins.trust());
    }

    @Override
    public Optional<PluginFault> blame(Throwable problem) {
        for (PluginFault fault : unloadable.values()) {
            if (fault.refusal().equals(problem)) {
                return Optional.of(fault);
            }
        }
        // Any other refusal is meant, and is for the user as it stands.
        if (plugins == null || problem instanceof Refusal) {
            return Optional.empty();
        }
        String reason = Plugins.explain(problem);
        return plugins.culprit(problem)
                .map(location -> new PluginFault(
                        location,
                        reason,
                        new Refusal(
                                "the plug-in " + ComponentInfo.jarAt(location) + " failed: " + reason,
                                "Tell its author, or remove it. With MUSTER_DEBUG=1 it shows where.")));
    }

    @Override
    public Optional<String> authorOf(Refusal refusal) {
        StackTraceElement[] frames = refusal.getStackTrace();
        return plugins == null || frames.length == 0
                ? Optional.empty()
                : plugins.ownerOf(frames[0]).map(ComponentInfo::jarAt);
    }

    @Override
    public String leaveOut(PluginFault fault) {
        components.removeIf(component -> component.location().equals(fault.location()));
        services.unregister(fault.location());
        return Objects.requireNonNull(plugins).leaveOut(fault.location(), fault.reason());
    }

    @Override
    public void warn(String warning) {
        Objects.requireNonNull(plugins).warn(warning);
    }

    @Override
    public void prepare(List<ComponentInfo> wanted) {
        bundles.resolve(wanted);
    }

    @Override
    public void prepareInBackground(List<ComponentInfo> wanted) {
        if (canStartBundles()) {
            // A plug-in may listen for bundles, and its code must run on the loop.
            prepare(wanted);
            return;
        }
        Thread thread = new Thread(() -> bundles.resolve(wanted), "muster-bundles");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public Component load(ComponentInfo component) {
        registerBuiltIn(component.framework());
        return services.get(component);
    }

    private Component make(ComponentInfo component) {
        PluginFault known = unloadable.get(component.fullName());
        if (known != null) {
            throw known.refusal();
        }
        Bundle bundle;
        try {
            bundle = component.isPlugin()
                    ? Objects.requireNonNull(plugins).install(component.location())
                    : bundles.install(component.location());
        } catch (BundleException e) {
            throw cannotLoad(component, e);
        }
        try {
            return instantiate(bundle, component);
        } catch (BundleException e) {
            throw UnmetImport.of(bundle, context.getBundles())
                    .map(unmet -> cannotLoad(component, unmet))
                    .orElseGet(() -> cannotLoad(component, e));
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            throw cannotLoad(component, e);
        }
    }

    private Refusal cannotLoad(ComponentInfo component, Throwable problem) {
        String reason = Plugins.explain(problem);
        return cannotLoad(component, reason, "Rebuild it for this Muster", reason);
    }

    private Refusal cannotLoad(ComponentInfo component, UnmetImport unmet) {
        return cannotLoad(component, unmet.problem(), unmet.remedy(), unmet.problem() + ". " + unmet.remedy() + ".");
    }

    private Refusal cannotLoad(ComponentInfo component, String reason, String remedy, String warning) {
        Refusal refusal = new Refusal(
                "cannot load " + component.describe() + ": " + reason,
                remedy + ". To run without it, use --mca " + component.framework() + " ^" + component.name() + ".");
        if (component.isPlugin()) {
            unloadable.put(component.fullName(), new PluginFault(component.location(), warning, refusal));
        }
        return refusal;
    }

    private Component instantiate(Bundle bundle, ComponentInfo component)
            throws BundleException, ReflectiveOperationException {
        // Where all bundles are built in, the framework is not started, and so neither can they be.
        if (canStartBundles()) {
            bundle.start(Bundle.START_TRANSIENT);
        }
        Component instance = bundle.loadClass(component.className())
                .asSubclass(Component.class)
                .getConstructor()
                .newInstance();
        if (component.isPlugin()) {
            instance = NullGuard.around(instance, apiOf(component, instance.getClass()), component.location());
            checkParameters(component, instance);
        }
        return instance;
    }

    /** A parameter with another name could never be set. */
    private static void checkParameters(ComponentInfo component, Component instance) {
        for (Parameter<?> parameter : instance.parameters()) {
            if (!parameter.name().startsWith(component.parameterPrefix())) {
                throw new Refusal(
                        "it has a parameter '" + parameter.name() + "'.",
                        "Its parameters' names must start with " + component.parameterPrefix());
            }
        }
    }

    private static Class<?> apiOf(ComponentInfo component, Class<?> type) {
        Class<?> api = interfaceFrom(type, "dev.muster." + component.framework());
        if (api == null) {
            throw new Refusal(
                    "its class does not implement the interface of " + component.framework() + ".",
                    "Mend that, or the framework in its @Provides");
        }
        return api;
    }

    /** Finds the interface from the framework's package, which may be one that extends the framework's own. */
    private static @Nullable Class<?> interfaceFrom(@Nullable Class<?> type, String api) {
        if (type == null || !Component.class.isAssignableFrom(type)) {
            return null;
        }
        if (type.isInterface() && type.getPackageName().equals(api)) {
            return type;
        }
        Class<?> found = interfaceFrom(type.getSuperclass(), api);
        for (Class<?> parent : type.getInterfaces()) {
            found = found == null ? interfaceFrom(parent, api) : found;
        }
        return found;
    }
}
