package dev.muster.mca;

import dev.muster.core.Component;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads each component only when its turn comes. Refuses with their reasons if all decline. It serves one pass. */
public final class InTurn<T extends Component> implements Iterable<T> {
    private final Candidates candidates;
    private final Framework<T> framework;
    private final Deque<ComponentInfo> left;
    private final StringBuilder reasons = new StringBuilder();
    private @Nullable ComponentInfo last;

    InTurn(Candidates candidates, Framework<T> framework) {
        this.candidates = candidates;
        this.framework = framework;
        this.left = new ArrayDeque<>(candidates.allowed(framework));
    }

    /** Logs the one at which the caller stopped as the one in use. */
    public void announceLast() {
        if (last != null) {
            candidates.announce(last);
        }
    }

    /** Passes over those that decline, and returns the next without taking it. */
    @Nullable
    ComponentInfo peek() {
        while (!left.isEmpty()) {
            Optional<String> declines = candidates.declines(framework, left.getFirst());
            if (declines.isEmpty()) {
                return left.getFirst();
            }
            reasons.append("\n  " + left.removeFirst().name() + ": " + declines.get());
        }
        if (last == null && !reasons.isEmpty()) {
            throw Candidates.noComponent(framework, ":" + reasons);
        }
        return null;
    }

    @Override
    public Iterator<T> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return peek() != null;
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                last = left.removeFirst();
                return candidates.load(framework, last);
            }
        };
    }
}
