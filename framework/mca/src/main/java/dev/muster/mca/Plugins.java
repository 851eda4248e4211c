package dev.muster.mca;

import dev.muster.core.Refusal;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleWiring;

/** The third parties' jars of one process: which can be used, and which is to blame. */
final class Plugins {
    private final BundleContext context;
    private final PluginTrust trust;
    private final Consumer<String> warn;
    private final Map<String, Plugin> byLocation = new LinkedHashMap<>();

    /** The locations of the head's jars that a daemon has not yet compared with its own. */
    private final Set<String> unverified = new HashSet<>();

    Plugins(BundleContext context, PluginTrust trust, Consumer<String> warn) {
        this.context = context;
        this.trust = trust;
        this.warn = warn;
        context.registerService(ResolverHookFactory.class, new Isolation(), null);
    }

    PluginTrust trust() {
        return trust;
    }

    List<Plugin> all() {
        return List.copyOf(byLocation.values());
    }

    /** Returns the jar's components, or none after a warning. Refuses a jar that others can change. */
    List<ComponentInfo> add(Path jar, List<ComponentInfo> known) {
        if (Files.exists(jar)) {
            trust.require(jar);
        }
        Plugin plugin = Plugin.at(jar.toAbsolutePath().toString());
        byLocation.put(plugin.location(), plugin);
        String problem = plugin.problem().isEmpty() ? misfit(plugin, known) : plugin.problem();
        if (problem.isEmpty()) {
            return plugin.components();
        }
        warn.accept(leaveOut(plugin.location(), problem));
        return List.of();
    }

    /** Returns the components of the head's jar, which is looked at here only when one is loaded. */
    List<ComponentInfo> expect(Plugin plugin) {
        byLocation.put(plugin.location(), plugin);
        unverified.add(plugin.location());
        return plugin.problem().isEmpty() ? plugin.components() : List.of();
    }

    /** Returns the warning to give. */
    String leaveOut(String location, String problem) {
        Plugin plugin = at(location).with(problem);
        byLocation.put(location, plugin);
        return plugin.whyLeftOut();
    }

    void warn(String warning) {
        warn.accept(warning);
    }

    /** Installs a component's jar, and the jars that have no component, which it may need. */
    Bundle install(String location) throws BundleException {
        verify(at(location));
        // Plug-ins may each bring a copy of a library, and Felix takes only one.
        Set<String> libraries = new HashSet<>();
        for (Plugin plugin : all()) {
            if (plugin.problem().isEmpty() && plugin.components().isEmpty() && libraries.add(plugin.identity())) {
                installLibrary(plugin);
            }
        }
        return context.installBundle(location);
    }

    private void installLibrary(Plugin library) {
        // A daemon need not have the libraries of components that serve only on the head.
        if (new File(library.jar()).exists()) {
            verify(library);
            try {
                context.installBundle(library.location());
            } catch (BundleException e) {
                warn.accept(leaveOut(library.location(), explain(e)));
            }
        }
    }

    private void verify(Plugin plugin) {
        if (unverified.contains(plugin.location())) {
            plugin.requireSameHere(trust);
            unverified.remove(plugin.location());
        }
    }

    /** Returns the location of the plug-in whose code is nearest to where the problem arose. */
    Optional<String> culprit(Throwable problem) {
        if (problem instanceof NullGuard.Breach breach) {
            return Optional.of(breach.location);
        }
        for (StackTraceElement frame : problem.getStackTrace()) {
            Optional<String> owner = ownerOf(frame);
            if (owner.isPresent()) {
                return owner;
            }
        }
        return problem.getCause() == null ? Optional.empty() : culprit(problem.getCause());
    }

    /** Returns the location of the plug-in whose code this is. */
    Optional<String> ownerOf(StackTraceElement frame) {
        for (String location : byLocation.keySet()) {
            Bundle bundle = context.getBundle(location);
            if (bundle != null && defines(bundle, frame.getClassName())) {
                return Optional.of(location);
            }
        }
        return Optional.empty();
    }

    private static boolean defines(Bundle bundle, String className) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        try {
            return wiring != null
                    && wiring.getClassLoader() != null
                    && wiring.getClassLoader()
                            .equals(bundle.loadClass(className).getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    static String explain(Throwable problem) {
        if (problem.getCause() != null
                && (problem instanceof InvocationTargetException || problem instanceof ExceptionInInitializerError)) {
            return explain(problem.getCause());
        }
        if (problem instanceof NullGuard.Breach breach) {
            return breach.reason;
        }
        if (problem instanceof BundleException) {
            return String.valueOf(problem.getMessage()).replace('\n', ' ')
                    + (problem.getCause() == null ? "" : " " + problem.getCause());
        }
        return (problem instanceof Refusal ? String.valueOf(problem.getMessage()) : "it threw " + problem)
                .replace('\n', ' ');
    }

    private String misfit(Plugin plugin, List<ComponentInfo> known) {
        try {
            List<ComponentInfo> taken = new ArrayList<>(known);
            for (ComponentInfo component : plugin.components()) {
                if (!hasFramework(component.framework())) {
                    return "there is no framework '" + component.framework() + "'";
                }
                for (ComponentInfo other : taken) {
                    if (other.fullName().equals(component.fullName())) {
                        return other.describe() + " has that name already";
                    }
                }
                taken.add(component);
            }
            return "";
        } catch (IllegalArgumentException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private boolean hasFramework(String name) {
        for (Bundle bundle : context.getBundles()) {
            if (("dev.muster." + name).equals(bundle.getSymbolicName())) {
                return true;
            }
        }
        return false;
    }

    private Plugin at(String location) {
        return Objects.requireNonNull(byLocation.get(location));
    }
}
