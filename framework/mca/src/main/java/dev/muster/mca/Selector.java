package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Picks components for a node: by what the user chose, then by priority, passing over those that decline. */
public final class Selector {
    /** A component with its name. */
    public record Chosen<T>(String name, T component) {}

    private final Catalog catalog;
    private final Settings settings;
    private final Node node;
    private final Candidates candidates;

    public Selector(Catalog catalog, Settings settings, Node node) {
        this.catalog = catalog;
        this.settings = settings;
        this.node = node;
        this.candidates = new Candidates(catalog, settings, node);
    }

    public Catalog catalog() {
        return catalog;
    }

    public Settings settings() {
        return settings;
    }

    /** Whether any parameter of the framework is set, or any plug-in is one of its components. It loads none. */
    public boolean isAskedFor(Framework<?> framework) {
        for (ComponentInfo component : catalog.components()) {
            if (component.isPlugin() && component.framework().equals(framework.name())) {
                return true;
            }
        }
        return !settings.text(framework.selection()).isEmpty() || settings.anyStartsWith(framework.name() + "_");
    }

    /** Whether it is a plug-in, or one of its parameters is set. */
    public boolean isAskedFor(ComponentInfo component) {
        return component.isPlugin() || settings.anyStartsWith(component.parameterPrefix());
    }

    /** Whether the user has listed the components to use. */
    public boolean areNamed(Framework<?> framework) {
        return candidates.areNamed(framework);
    }

    /** Whether the component of that name declines here. One that is not installed does not. */
    public boolean declines(Framework<?> framework, String name) {
        for (ComponentInfo candidate : catalog.components()) {
            if (candidate.framework().equals(framework.name())
                    && candidate.name().equals(name)) {
                return candidates.declines(framework, candidate).isPresent();
            }
        }
        return false;
    }

    /** Gets ready the first choice of some frameworks, and every choice of others. */
    public void prepare(List<Framework<?>> firstOf, List<Framework<?>> allOf) {
        catalog.prepare(likelyChoices(catalog, settings, node.environment(), firstOf, allOf));
    }

    /** Returns the components that {@link #prepare} would get ready, before there is a node. */
    public static List<ComponentInfo> likelyChoices(
            Catalog catalog,
            Settings settings,
            Environment environment,
            List<Framework<?>> firstOf,
            List<Framework<?>> allOf) {
        List<ComponentInfo> wanted = new ArrayList<>();
        for (Framework<?> framework : firstOf) {
            List<ComponentInfo> possible = Candidates.possible(catalog, settings, environment, framework);
            wanted.addAll(possible.subList(0, Math.min(1, possible.size())));
        }
        for (Framework<?> framework : allOf) {
            wanted.addAll(Candidates.possible(catalog, settings, environment, framework));
        }
        return wanted;
    }

    /** On the head: loads each plug-in that the run might use, so that a broken one shows before anything starts. */
    public void checkPlugins(List<Framework<?>> frameworks) {
        if (catalog.plugins().isEmpty()) {
            return;
        }
        for (Framework<?> framework : frameworks) {
            retry(() -> {
                checks().askEach(framework);
                return framework;
            });
        }
    }

    /** On a daemon: refuses unless it can load the plug-ins that the head would use, of the first choice or of all. */
    public void requirePlugins(Framework<?> framework, boolean all) {
        for (ComponentInfo candidate : candidates.possible(framework)) {
            if (candidate.isPlugin()) {
                candidates.load(framework, candidate);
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
                warn.accept(checks().leaveOutOrRefuse(e));
            }
        }
    }

    /** Calls each of {@link #all}, and goes on without a plug-in that fails and was not asked for. */
    public <T extends Component> void openAll(Framework<T> framework, Consumer<Chosen<T>> open) {
        openAll(framework, open, catalog::warn);
    }

    public <T extends Component> void openAll(Framework<T> framework, Consumer<Chosen<T>> open, Consumer<String> warn) {
        Set<String> opened = new HashSet<>();
        Supplier<Set<String>> openRest = () -> {
            for (Chosen<T> chosen : all(framework)) {
                if (opened.add(chosen.name())) {
                    open.accept(chosen);
                }
            }
            return opened;
        };
        retry(openRest, warn);
    }

    /** For a framework whose component is opened too late to pick another: first tries one that nobody asked for. */
    public <T extends Component> void tryOut(Framework<T> framework, Consumer<T> trial) {
        if (catalog.plugins().isEmpty()) {
            return;
        }
        retry(() -> {
            checks().tryFirst(framework, trial);
            return framework;
        });
    }

    private PluginChecks checks() {
        return new PluginChecks(catalog, settings, candidates);
    }

    /** Returns the first that does not decline, or refuses with their reasons. */
    public <T extends Component> Chosen<T> one(Framework<T> framework) {
        ComponentInfo candidate = firstThatServes(framework);
        candidates.announce(candidate);
        return new Chosen<>(candidate.name(), candidates.load(framework, candidate));
    }

    /** The same, for a look ahead that is not logged. */
    public <T extends Component> Chosen<T> first(Framework<T> framework) {
        ComponentInfo candidate = firstThatServes(framework);
        return new Chosen<>(candidate.name(), candidates.load(framework, candidate));
    }

    private ComponentInfo firstThatServes(Framework<?> framework) {
        ComponentInfo candidate = inTurn(framework).peek();
        if (candidate == null) {
            throw Candidates.noComponent(framework, ": all are left out");
        }
        return candidate;
    }

    /** Returns the names of the components that the user allows, the preferred first, and loads none. */
    public List<String> allowedNames(Framework<?> framework) {
        List<String> names = new ArrayList<>();
        for (ComponentInfo candidate : candidates.allowed(framework)) {
            names.add(candidate.name());
        }
        return names;
    }

    /** Returns the components that the user allows, the preferred first, and loads none. */
    public List<ComponentInfo> allowed(Framework<?> framework) {
        return candidates.allowed(framework);
    }

    public boolean declines(Framework<?> framework, ComponentInfo component) {
        return candidates.declines(framework, component).isPresent();
    }

    /** Returns one of the {@link #allowed}, to ask it something. */
    public <T extends Component> T load(Framework<T> framework, ComponentInfo component) {
        return candidates.load(framework, component);
    }

    /** Returns one of the {@link #allowed}, and logs that it serves. */
    public <T extends Component> T use(Framework<T> framework, ComponentInfo component) {
        candidates.announce(component);
        return candidates.load(framework, component);
    }

    /** Returns a component that stored data calls for, whatever the user has chosen, or refuses. */
    public <T extends Component> T required(Framework<T> framework, String name, String source) {
        for (ComponentInfo candidate : catalog.ranked(framework.name())) {
            if (candidate.name().equals(name)) {
                Optional<String> declines = candidates.declines(framework, candidate);
                if (declines.isPresent()) {
                    throw new Refusal(
                            source + " needs " + candidate.fullName() + ", which cannot be used here: "
                                    + declines.get(),
                            "Mend that, or use other hosts.");
                }
                return candidates.load(framework, candidate);
            }
        }
        throw new Refusal(
                source + " needs the " + framework.name() + " component '" + name + "', which is not installed",
                "Use an installation that has it.");
    }

    /** Returns all that do not decline. One that the user named must not. */
    public <T extends Component> List<Chosen<T>> all(Framework<T> framework) {
        List<Chosen<T>> chosen = new ArrayList<>();
        for (ComponentInfo candidate : candidates.allowed(framework)) {
            Optional<String> declines = candidates.declines(framework, candidate);
            if (declines.isEmpty()) {
                candidates.announce(candidate);
                chosen.add(new Chosen<>(candidate.name(), candidates.load(framework, candidate)));
            } else if (candidates.areNamed(framework)) {
                throw Candidates.noComponent(framework, ":\n  " + candidate.name() + ": " + declines.get());
            }
        }
        return chosen;
    }

    /** Returns those that do not decline, for a caller that stops at the first that applies. */
    public <T extends Component> InTurn<T> inTurn(Framework<T> framework) {
        return new InTurn<>(candidates, framework);
    }

    /** Returns one over the same components, for a job with parameters of its own. */
    public Selector with(Settings own, Node view) {
        return new Selector(catalog, own, view);
    }
}
