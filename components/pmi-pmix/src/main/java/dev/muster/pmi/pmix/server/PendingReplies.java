package dev.muster.pmi.pmix.server;

import dev.muster.core.Loop;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The replies that libpmix awaits from one job's session. Each is given once, and fails if the session closes first, since
 * ranks of another job may be among those who wait.
 */
public final class PendingReplies {
    private final Loop loop;
    private final Map<Object, Runnable> failures = new LinkedHashMap<>();
    private boolean closed;

    PendingReplies(Loop loop) {
        this.loop = loop;
    }

    /** May be called on any thread. The operation runs on the loop, and is given the means to reply. */
    public <T> void run(Consumer<T> reply, T failure, Consumer<Consumer<T>> operation) {
        loop.post(() -> {
            if (closed) {
                reply.accept(failure);
                return;
            }
            Object key = new Object();
            failures.put(key, () -> reply.accept(failure));
            operation.accept(result -> {
                if (failures.remove(key) != null) {
                    reply.accept(result);
                }
            });
        });
    }

    boolean isClosed() {
        return closed;
    }

    public void close() {
        closed = true;
        failures.values().forEach(Runnable::run);
        failures.clear();
    }

    /** Starts a step for each item, and hands on their results, in the items' order, once all have come. */
    public static <T, R> void forAll(Collection<T> items, BiConsumer<T, Consumer<R>> step, Consumer<List<R>> done) {
        Map<Integer, R> results = new TreeMap<>();
        int count = items.size();
        if (count == 0) {
            done.accept(List.of());
        }
        int next = 0;
        for (T item : List.copyOf(items)) {
            int index = next++;
            step.accept(item, result -> {
                results.put(index, result);
                if (results.size() == count) {
                    done.accept(List.copyOf(results.values()));
                }
            });
        }
    }
}
