package dev.muster.mca;

import dev.muster.core.Component;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Loads each component only when its turn comes. Refuses with their reasons if all decline. */
public final class InTurn<T extends Component> implements Iterable<T> {
    private final Candidates candidates;
    private final Framework<T> framework;
    private @Nullable ComponentInfo last;

    InTurn(Candidates candidates, Framework<T> framework) {
        this.candidates = candidates;
        this.framework = framework;
    }

    /** Logs the one at which the caller stopped as the one in use. */
    public void announceLast() {
        if (last != null) {
            candidates.announce(last);
        }
    }

    @Override
    public Iterator<T> iterator() {
        Deque<ComponentInfo> left = new ArrayDeque<>(candidates.allowed(framework));
        StringBuilder reasons = new StringBuilder();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                while (!left.isEmpty()) {
                    Optional<String> declines = candidates.declines(framework, left.getFirst());
                    if (declines.isEmpty()) {
                        break;
                    }
                    reasons.append("\n  ")
                            .append(left.removeFirst().name())
                            .append(": ")
                            .append(declines.get());
                }
                if (left.isEmpty() && last == null && !reasons.isEmpty()) {
                    throw Candidates.noComponent(framework, ":" + reasons);
                }
                return !left.isEmpty();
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
