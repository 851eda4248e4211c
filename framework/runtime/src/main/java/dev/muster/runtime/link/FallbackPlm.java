package dev.muster.runtime.link;

import dev.muster.core.Node;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Selector;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.runtime.Frameworks;
import java.util.List;
import java.util.function.Consumer;

/** A plm that {@linkplain Plm#fallsBack falls back}, together with the next one that the user allows. */
public final class FallbackPlm implements Plm {
    /** Hears that a daemon is left to the second plm. */
    @FunctionalInterface
    public interface Observer {
        /**
         * Gets the warning for the user.
         *
         * @param first whether no daemon was left to it before
         */
        void fellBack(int daemon, String warning, boolean first);
    }

    private final Selector.Chosen<Plm> first;
    private final Selector selector;
    private final ComponentInfo second;
    private final Observer observer;

    private FallbackPlm(Selector.Chosen<Plm> first, Selector selector, ComponentInfo second, Observer observer) {
        this.first = first;
        this.selector = selector;
        this.second = second;
        this.observer = observer;
    }

    /** Returns the chosen one itself if no other may follow it. Call it before the choice is pinned. */
    public static Plm of(Plm chosen, Selector selector, Observer observer) {
        if (!chosen.fallsBack()) {
            return chosen;
        }
        Selector.Chosen<Plm> first = selector.first(Frameworks.PLM);
        for (ComponentInfo other : selector.allowed(Frameworks.PLM)) {
            if (!other.name().equals(first.name()) && !selector.declines(Frameworks.PLM, other)) {
                return new FallbackPlm(first, selector, other, observer);
            }
        }
        return chosen;
    }

    /** The same, with one warning however many daemons are affected. */
    public static Plm warningOnce(Plm chosen, Selector selector, Consumer<String> log) {
        return of(chosen, selector, (_, warning, first) -> {
            if (first) {
                log.accept(warning);
            }
        });
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        return new FallbackStarter(
                new FallbackStarter.Way(
                        first.name(), events -> first.component().open(node, command, events)),
                new FallbackStarter.Way(
                        second.name(),
                        events -> selector.use(Frameworks.PLM, second).open(node, command, events)),
                listener,
                observer);
    }
}
