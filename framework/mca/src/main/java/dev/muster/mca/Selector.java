package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Picks components for a node: by what the user chose, then by priority, passing over those that decline. */
public final class Selector {
    /** A component with its name. */
    public record Chosen<T>(String name, T component) {}

    private final Catalog catalog;
    private final Settings settings;
    private final Node node;

    public Selector(Catalog catalog, Settings settings, Node node) {
        this.catalog = catalog;
        this.settings = settings;
        this.node = node;
    }

    public Settings settings() {
        return settings;
    }

    /** Gets ready the first choice of some frameworks, and every choice of others. */
    public void prepare(List<Framework<?>> firstOf, List<Framework<?>> allOf) {
        prepare(catalog, settings, node.environment(), firstOf, allOf);
    }

    /** The same before there is a node. */
    public static void prepare(
            Catalog catalog,
            Settings settings,
            Environment environment,
            List<Framework<?>> firstOf,
            List<Framework<?>> allOf) {
        List<ComponentInfo> wanted = new ArrayList<>();
        for (Framework<?> framework : firstOf) {
            List<ComponentInfo> candidates = possible(catalog, settings, environment, framework);
            wanted.addAll(candidates.subList(0, Math.min(1, candidates.size())));
        }
        for (Framework<?> framework : allOf) {
            wanted.addAll(possible(catalog, settings, environment, framework));
        }
        catalog.prepare(wanted);
    }

    /** On the head: loads each plug-in that the run might use, so that a broken one shows before anything starts. */
    public void checkPlugins(List<Framework<?>> frameworks) {
        if (catalog.plugins().isEmpty()) {
            return;
        }
        for (Framework<?> framework : frameworks) {
            retry(() -> {
                for (ComponentInfo candidate : possible(framework)) {
                    if (candidate.isPlugin()) {
                        Optional<String> _ = declines(framework, candidate);
                    }
                }
                return framework;
            });
        }
    }

    /** On a daemon: refuses unless it can load the plug-ins that the head would use, of the first choice or of all. */
    public void requirePlugins(Framework<?> framework, boolean all) {
        for (ComponentInfo candidate : possible(framework)) {
            if (candidate.isPlugin()) {
                load(framework, candidate);
            }
            if (!all) {
                return;
            }
        }
    }

    /** Runs a step that picks and calls components, again without any plug-in that fails in it and was not asked for. */
    public <R> R retry(Supplier<R> step) {
        return retry(step, catalog::warn);
    }

    public <R> R retry(Supplier<R> step, Consumer<String> warn) {
        while (true) {
            try {
                return step.get();
            } catch (RuntimeException | Error e) {
                warn.accept(leaveOutOrRefuse(e));
            }
        }
    }

    /** Calls each of {@link #all}, and goes on without a plug-in that fails and was not asked for. */
    public <T extends Component> void openAll(Framework<T> framework, Consumer<Chosen<T>> open) {
        openAll(framework, open, catalog::warn);
    }

    public <T extends Component> void openAll(Framework<T> framework, Consumer<Chosen<T>> open, Consumer<String> warn) {
        Set<String> opened = new HashSet<>();
        retry(
                () -> {
                    for (Chosen<T> chosen : all(framework)) {
                        if (opened.add(chosen.name())) {
                            open.accept(chosen);
                        }
                    }
                    return opened;
                },
                warn);
    }

    /** For a framework whose component is opened too late to pick another: first tries one that nobody asked for. */
    public <T extends Component> void tryOut(Framework<T> framework, Consumer<T> trial) {
        if (catalog.plugins().isEmpty()) {
            return;
        }
        retry(() -> {
            for (ComponentInfo candidate : possible(framework)) {
                if (!candidate.isPlugin() || !selection(framework).excludes()) {
                    break;
                }
                if (declines(framework, candidate).isEmpty()) {
                    trial.accept(load(framework, candidate));
                    break;
                }
            }
            return framework;
        });
    }

    private String leaveOutOrRefuse(Throwable problem) {
        PluginFault fault = catalog.blame(problem).orElse(null);
        if (fault != null && isDispensable(fault.location())) {
            return catalog.leaveOut(fault);
        }
        if (problem instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) problem;
    }

    /** Whether the jar has components, of which the user has named none. */
    private boolean isDispensable(String location) {
        boolean listed = false;
        for (ComponentInfo component : catalog.components()) {
            if (component.location().equals(location)) {
                Selection given = Selection.parse(
                        component.framework(), settings.text(Parameter.text(component.framework(), "", "")));
                if (!given.excludes() && given.names().contains(component.name())) {
                    return false;
                }
                listed = true;
            }
        }
        return listed;
    }

    /** Returns the first that does not decline, or refuses with their reasons. */
    public <T extends Component> Chosen<T> one(Framework<T> framework) {
        ComponentInfo candidate = firstThatServes(framework);
        announce(candidate);
        return new Chosen<>(candidate.name(), load(framework, candidate));
    }

    /** The same, for a look ahead that is not logged. */
    public <T extends Component> T first(Framework<T> framework) {
        return load(framework, firstThatServes(framework));
    }

    private ComponentInfo firstThatServes(Framework<?> framework) {
        StringBuilder reasons = new StringBuilder();
        for (ComponentInfo candidate : candidates(framework)) {
            Optional<String> declines = declines(framework, candidate);
            if (declines.isEmpty()) {
                return candidate;
            }
            reasons.append("\n  ").append(candidate.name()).append(": ").append(declines.get());
        }
        throw noComponent(framework, reasons.isEmpty() ? ": all are left out" : ":" + reasons);
    }

    /** Returns the names of the components that the user allows, the preferred first, and loads none. */
    public List<String> allowedNames(Framework<?> framework) {
        List<String> names = new ArrayList<>();
        for (ComponentInfo candidate : candidates(framework)) {
            names.add(candidate.name());
        }
        return names;
    }

    /** Returns one of the {@link #allowedNames}. */
    public <T extends Component> T named(Framework<T> framework, String name) {
        ComponentInfo component =
                candidates(framework).get(allowedNames(framework).indexOf(name));
        announce(component);
        return load(framework, component);
    }

    /** Returns a component that stored data calls for, whatever the user has chosen, or refuses. */
    public <T extends Component> T required(Framework<T> framework, String name, String source) {
        for (ComponentInfo candidate : catalog.components()) {
            if (candidate.framework().equals(framework.name())
                    && candidate.name().equals(name)) {
                Optional<String> declines = declines(framework, candidate);
                if (declines.isPresent()) {
                    throw new Refusal(
                            source + " needs " + candidate.fullName() + ", which cannot be used here: "
                                    + declines.get(),
                            "Mend that, or use other hosts.");
                }
                return load(framework, candidate);
            }
        }
        throw new Refusal(
                source + " needs the " + framework.name() + " component '" + name + "', which is not installed",
                "Use an installation that has it.");
    }

    /** Returns all that do not decline. One that the user named must not. */
    public <T extends Component> List<Chosen<T>> all(Framework<T> framework) {
        List<Chosen<T>> chosen = new ArrayList<>();
        for (ComponentInfo candidate : candidates(framework)) {
            Optional<String> declines = declines(framework, candidate);
            if (declines.isEmpty()) {
                announce(candidate);
                chosen.add(new Chosen<>(candidate.name(), load(framework, candidate)));
            } else if (!selection(framework).excludes()) {
                throw noComponent(framework, ":\n  " + candidate.name() + ": " + declines.get());
            }
        }
        return chosen;
    }

    /** Returns those that do not decline, for a caller that stops at the first that applies. */
    public <T extends Component> InTurn<T> inTurn(Framework<T> framework) {
        return new InTurn<>(framework);
    }

    /** Loads each component only when its turn comes. Refuses with their reasons if all decline. */
    public final class InTurn<T extends Component> implements Iterable<T> {
        private final Framework<T> framework;
        private @Nullable ComponentInfo last;

        private InTurn(Framework<T> framework) {
            this.framework = framework;
        }

        /** Logs the one at which the caller stopped as the one in use. */
        public void announceLast() {
            if (last != null) {
                announce(last);
            }
        }

        @Override
        public Iterator<T> iterator() {
            Deque<ComponentInfo> left = new ArrayDeque<>(candidates(framework));
            StringBuilder reasons = new StringBuilder();
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    while (!left.isEmpty()) {
                        Optional<String> declines = declines(framework, left.getFirst());
                        if (declines.isEmpty()) {
                            break;
                        }
                        reasons.append("\n  ")
                                .append(left.removeFirst().name())
                                .append(": ")
                                .append(declines.get());
                    }
                    if (left.isEmpty() && last == null && !reasons.isEmpty()) {
                        throw noComponent(framework, ":" + reasons);
                    }
                    return !left.isEmpty();
                }

                @Override
                public T next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    last = left.removeFirst();
                    return load(framework, last);
                }
            };
        }
    }

    private Optional<String> declines(Framework<?> framework, ComponentInfo candidate) {
        Optional<String> ruledOut = candidate.ruledOut(node);
        return ruledOut.isPresent() ? ruledOut : load(framework, candidate).declines(node);
    }

    private List<ComponentInfo> possible(Framework<?> framework) {
        return possible(catalog, settings, node.environment(), framework);
    }

    private static List<ComponentInfo> possible(
            Catalog catalog, Settings settings, Environment environment, Framework<?> framework) {
        String name = framework.name();
        List<ComponentInfo> possible = new ArrayList<>(
                Selection.parse(name, settings.get(framework.selection())).among(name, catalog, settings.source(name)));
        possible.removeIf(candidate -> candidate.ruledOut(environment).isPresent());
        return possible;
    }

    private Selection selection(Framework<?> framework) {
        return Selection.parse(framework.name(), settings.get(framework.selection()));
    }

    private List<ComponentInfo> candidates(Framework<?> framework) {
        return selection(framework).among(framework.name(), catalog, settings.source(framework.name()));
    }

    private <T extends Component> T load(Framework<T> framework, ComponentInfo candidate) {
        Component component = catalog.load(candidate);
        if (!framework.type().isInstance(component)) {
            throw new Refusal(
                    candidate.fullName() + " does not implement "
                            + framework.type().getName(),
                    "Mend its class, or the framework in its @Provides.");
        }
        return framework.type().cast(component);
    }

    private void announce(ComponentInfo component) {
        node.log(component.framework()).info("using {}", component.name());
    }

    private static Refusal noComponent(Framework<?> framework, String reasons) {
        return new Refusal(
                "no " + framework.name() + " component can be used" + reasons,
                "'muster info " + framework.name() + "' lists them, and --mca " + framework.name() + " picks one.");
    }

    /** Returns one over the same components, for a job with parameters of its own. */
    public Selector with(Settings own, Node view) {
        return new Selector(catalog, own, view);
    }
}
