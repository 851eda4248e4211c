package dev.muster.cli.dialect;

import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.shared.Dialects;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.PluginFault;
import dev.muster.mca.Selection;
import dev.muster.mca.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The dialect components of a catalog, as the parameter {@code dialect} chooses one or leaves some out. */
final class InstalledDialects implements Dialects {
    private final Catalog catalog;
    private final Setting choice;
    private final Selection selection;
    private final List<ComponentInfo> ranked;
    private final Map<String, Vocabulary> loaded = new HashMap<>();

    InstalledDialects(Catalog catalog, Setting choice) {
        this.catalog = catalog;
        this.choice = choice;
        selection = Selection.parse(Dialect.FRAMEWORK, choice.text());
        ranked = new ArrayList<>(catalog.ranked(Dialect.FRAMEWORK));
    }

    @Nullable
    Vocabulary chosen() {
        if (selection.excludes()) {
            return null;
        }
        List<ComponentInfo> named = selection.among(Dialect.FRAMEWORK, catalog, choice.source());
        if (named.size() > 1) {
            throw new Refusal(
                    "dialect cannot be '" + choice.text() + "' (from " + choice.source() + ")",
                    "A command line has one dialect. Name one, or put ^ before those to leave out.");
        }
        return load(named.getFirst());
    }

    @Override
    public List<Vocabulary> all() {
        return usable(ranked);
    }

    @Override
    public List<Vocabulary> watching(String variable) {
        List<ComponentInfo> watching = new ArrayList<>(ranked);
        watching.removeIf(component -> !component.watches(variable));
        return usable(watching);
    }

    private List<Vocabulary> usable(List<ComponentInfo> components) {
        List<Vocabulary> usable = new ArrayList<>();
        for (ComponentInfo component : List.copyOf(components)) {
            if (selection.excludes() && selection.names().contains(component.name())) {
                continue;
            }
            try {
                usable.add(load(component));
            } catch (RuntimeException | LinkageError e) {
                // A broken plug-in that nobody has asked for must not stop the run.
                PluginFault fault = catalog.blame(e).orElse(null);
                if (fault == null) {
                    throw e;
                }
                catalog.warn(catalog.leaveOut(fault));
                ranked.remove(component);
            }
        }
        return usable;
    }

    private Vocabulary load(ComponentInfo component) {
        return loaded.computeIfAbsent(
                component.name(), name -> new Vocabulary(name, (Dialect) catalog.load(component)));
    }
}
