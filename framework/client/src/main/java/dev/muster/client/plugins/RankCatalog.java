package dev.muster.client.plugins;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.Plugin;
import dev.muster.mca.PluginFolders;
import dev.muster.mca.PluginTrust;
import dev.muster.mca.RankPlugins;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** A rank's components: those on its class path, and the plug-ins of its run or else of its installation. */
public final class RankCatalog implements Catalog {
    private record Entry(ComponentInfo info, Supplier<Component> maker) {}

    private final Map<String, Entry> byName = new LinkedHashMap<>();
    private final Map<String, Component> made = new HashMap<>();
    private final List<Plugin> leftOut = new ArrayList<>();

    /** Takes the components that {@code META-INF/services} lists on the class path. */
    public RankCatalog() {
        ClassPathServices services = new ClassPathServices(Component.class.getClassLoader());
        for (ServiceLoader.Provider<Component> provider :
                ServiceLoader.load(Component.class, services).stream().toList()) {
            Provides declared = provider.type().getAnnotation(Provides.class);
            if (declared != null) {
                ComponentInfo info = new ComponentInfo(
                        declared.framework(),
                        declared.name(),
                        declared.priority(),
                        provider.type().getName(),
                        "",
                        declared.variable());
                byName.putIfAbsent(info.fullName(), new Entry(info, provider));
            }
        }
        for (BundleLoader bundle : services.bundles()) {
            for (ComponentInfo info : bundle.jar().components()) {
                byName.putIfAbsent(info.fullName(), new Entry(info, () -> bundle.instantiate(info)));
            }
        }
    }

    /** Adds the plug-ins that the rank's daemon names. A rank that no daemon started looks where a head would. */
    public RankCatalog withPlugins(Environment environment, Path installation, List<Framework<?>> frameworks) {
        if (environment.text("MUSTER_RANK").isPresent()) {
            RankPlugins.read(environment).ifPresent(this::addHandedOver);
        } else {
            List<Plugin> found = new ArrayList<>();
            for (Path jar : PluginFolders.jarsIn(PluginFolders.of(installation, environment))) {
                found.add(read(jar));
            }
            found.stream().filter(plugin -> !plugin.problem().isEmpty()).forEach(leftOut::add);
            RankPlugins.among(found, frameworks, new PluginTrust(installation))
                    .ifPresent(plugins -> addFound(plugins, frameworks));
        }
        return this;
    }

    /** The head has tried them, so each is loaded only if it is needed. */
    private void addHandedOver(RankPlugins plugins) {
        PluginResolver resolver = new PluginResolver(plugins);
        for (Plugin plugin : plugins.plugins()) {
            // A rank that cannot see the jar, as in a container, may have a copy on its class path.
            boolean visible = new File(plugin.jar()).exists();
            for (ComponentInfo info : plugin.components()) {
                if (visible || !byName.containsKey(info.fullName())) {
                    byName.put(
                            info.fullName(),
                            new Entry(info, () -> resolver.resolve(plugin).instantiate(info)));
                }
            }
        }
    }

    /** As on a head, one that is not safe is refused, and one that does not load is left out with a warning. */
    private void addFound(RankPlugins plugins, List<Framework<?>> frameworks) {
        PluginResolver resolver = new PluginResolver(plugins);
        List<String> wanted = frameworks.stream().map(Framework::name).toList();
        for (Plugin plugin : plugins.plugins()) {
            plugins.verify(plugin);
            try {
                for (ComponentInfo info : plugin.components()) {
                    if (wanted.contains(info.framework()) && !byName.containsKey(info.fullName())) {
                        Component component = resolver.resolve(plugin).instantiate(info);
                        byName.put(info.fullName(), new Entry(info, () -> component));
                    }
                }
            } catch (Refusal e) {
                leftOut.add(plugin.with(e.getMessage().replace('\n', ' ')));
                System.err.println("muster: " + leftOut.getLast().whyLeftOut());
            }
        }
    }

    private static Plugin read(Path jar) {
        Plugin plugin = Plugin.at(jar.toString());
        try {
            List<ComponentInfo> _ = plugin.components();
            return plugin;
        } catch (IllegalArgumentException e) {
            return plugin.with(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public List<ComponentInfo> components() {
        return byName.values().stream().map(Entry::info).toList();
    }

    /** Only those that were left out, which a refusal of an unknown name shows. */
    @Override
    public List<Plugin> plugins() {
        return leftOut;
    }

    @Override
    public synchronized Component load(ComponentInfo component) {
        return made.computeIfAbsent(
                component.fullName(),
                name -> requireNonNull(byName.get(name)).maker().get());
    }
}
