package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Refusal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.FrameworkWiring;

/** Components as OSGi bundles. A bundle is installed when its component is first needed, which becomes a service. */
public final class BundleCatalog implements Catalog {
    private final BundleContext context;
    private final List<ComponentInfo> components;

    /** Locations by name and version: plug-ins may each bring a copy of a library, and Felix takes only one. */
    private final Map<String, String> pluginLibraries = new LinkedHashMap<>();

    private final Map<String, Component> loaded = new HashMap<>();

    private final List<Bundle> unresolvedBase;

    /** The base bundles are resolved together with the first components, which is quicker than apart. */
    public BundleCatalog(BundleContext context, List<ComponentInfo> builtIn, List<Bundle> base) {
        this.unresolvedBase = new ArrayList<>(base);
        this.context = context;
        this.components = new ArrayList<>(builtIn);
    }

    @Override
    public List<ComponentInfo> components() {
        return Collections.unmodifiableList(components);
    }

    @Override
    public void addPlugin(Path jar, Consumer<String> warn) {
        try {
            add(jar.toFile());
        } catch (IOException | IllegalArgumentException e) {
            warn.accept("the plug-in " + jar + " is left out: " + e.getMessage());
        }
    }

    private void add(File file) throws IOException {
        Attributes headers;
        try (JarFile jar = new JarFile(file)) {
            headers = Objects.requireNonNullElse(jar.getManifest(), new Manifest())
                    .getMainAttributes();
        }
        if (headers.getValue(Constants.BUNDLE_SYMBOLICNAME) == null) {
            throw new IllegalArgumentException("it is no OSGi bundle; build it with bnd");
        }
        // Felix decodes the location as a URL.
        String location = "reference:file:" + file.getAbsolutePath().replace("%", "%25");
        List<ComponentInfo> declared = ComponentInfo.declaredIn(
                Objects.requireNonNullElse(headers.getValue(Constants.PROVIDE_CAPABILITY), ""), location);
        for (ComponentInfo component : declared) {
            if (!hasFramework(component.framework())) {
                throw new IllegalArgumentException("there is no framework '" + component.framework() + "'");
            }
            for (ComponentInfo known : components) {
                if (known.fullName().equals(component.fullName())) {
                    throw new IllegalArgumentException(describe(known) + " has that name already");
                }
            }
        }
        components.addAll(declared);
        if (declared.isEmpty()) {
            pluginLibraries.putIfAbsent(
                    headers.getValue(Constants.BUNDLE_SYMBOLICNAME) + " " + headers.getValue(Constants.BUNDLE_VERSION),
                    location);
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

    @Override
    public void prepare(List<ComponentInfo> wanted) {
        List<Bundle> bundles = new ArrayList<>(unresolvedBase);
        try {
            for (ComponentInfo component : wanted) {
                if (!component.location().startsWith("reference:")) {
                    bundles.add(context.installBundle(component.location()));
                }
            }
        } catch (BundleException e) {
            // Loading that component fails in the same way, and says so.
            return;
        }
        context.getBundle(Constants.SYSTEM_BUNDLE_ID)
                .adapt(FrameworkWiring.class)
                .resolveBundles(bundles);
        for (Bundle bundle : unresolvedBase) {
            if (bundle.getState() == Bundle.INSTALLED) {
                throw new Refusal(
                        "the installation's bundle " + bundle.getSymbolicName() + " does not resolve",
                        "Unpack or build it again.");
            }
        }
        unresolvedBase.clear();
    }

    @Override
    public Component load(ComponentInfo component) {
        Component instance = loaded.get(component.fullName());
        if (instance == null) {
            if (!unresolvedBase.isEmpty()) {
                prepare(List.of(component));
            }
            try {
                instance = register(component);
            } catch (BundleException | ReflectiveOperationException | LinkageError | ClassCastException e) {
                throw new Refusal(
                        "cannot load " + describe(component) + ": " + explain(e),
                        "Rebuild it for this Muster, or leave it out with --mca " + component.framework() + " ^"
                                + component.name() + ".");
            }
            loaded.put(component.fullName(), instance);
        }
        return instance;
    }

    private Component register(ComponentInfo component) throws BundleException, ReflectiveOperationException {
        if (component.location().startsWith("reference:")) {
            for (String library : pluginLibraries.values()) {
                context.installBundle(library);
            }
        }
        Bundle bundle = context.installBundle(component.location());
        BundleContext owner = context;
        // Where all bundles are built in, the framework is not started, and so neither can they be.
        if (context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.ACTIVE) {
            bundle.start(Bundle.START_TRANSIENT);
            owner = bundle.getBundleContext();
        }
        Component instance = bundle.loadClass(component.className())
                .asSubclass(Component.class)
                .getConstructor()
                .newInstance();
        Map<String, Object> properties = Map.of(
                "framework",
                component.framework(),
                "name",
                component.name(),
                Constants.SERVICE_RANKING,
                component.priority());
        return context.getService(
                owner.registerService(Component.class, instance, FrameworkUtil.asDictionary(properties))
                        .getReference());
    }

    private static String explain(Throwable problem) {
        if (problem instanceof BundleException) {
            // Felix names what is missing only in its message, as a filter among much else.
            Matcher missing =
                    Pattern.compile("osgi\\.wiring\\.package=([^)]+)").matcher(String.valueOf(problem.getMessage()));
            return missing.find()
                    ? "it needs the package " + missing.group(1)
                            + ", which no usable bundle exports in a version that fits"
                    : String.valueOf(problem.getMessage());
        }
        boolean wrapped = problem instanceof ReflectiveOperationException && problem.getCause() != null;
        return String.valueOf(wrapped ? problem.getCause() : problem);
    }

    private static String describe(ComponentInfo component) {
        return component.fullName() + " ("
                + component.location().replace("reference:file:", "").replace("%25", "%") + ")";
    }
}
