package dev.muster.runtime.launch;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What jobs have published for each other, and who waits for it. */
final class PublishedNames {
    private static final int MAX_KEYS_OF_JOB = 100_000;
    private static final int MAX_VALUE_BYTES = 16 << 20;

    private record Entry(String owner, Bytes value, boolean readOnce) {}

    private static final class Waiter {
        final String job;
        final Requester requester;
        Loop.Timer deadline = Loop.Timer.NONE;

        Waiter(String job, Requester requester) {
            this.job = job;
            this.requester = requester;
        }
    }

    private final Loop loop;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<String, Set<String>> keysOfJob = new HashMap<>();
    private final Map<String, List<Waiter>> waiters = new HashMap<>();

    PublishedNames(Loop loop) {
        this.loop = loop;
    }

    boolean publish(String job, String key, Bytes value, boolean readOnce) {
        Set<String> own = keysOfJob.computeIfAbsent(job, _ -> new HashSet<>());
        if (entries.containsKey(key) || own.size() >= MAX_KEYS_OF_JOB || value.length() > MAX_VALUE_BYTES) {
            return false;
        }
        own.add(key);
        entries.put(key, new Entry(job, value, readOnce));
        for (Waiter waiter : List.copyOf(waiters.getOrDefault(key, List.of()))) {
            if (read(key, waiter.requester)) {
                stopWaiting(key, waiter);
            }
        }
        return true;
    }

    void lookup(String job, String key, Duration wait, Requester requester) {
        if (!read(key, requester)) {
            Waiter waiter = new Waiter(job, requester);
            waiters.computeIfAbsent(key, _ -> new ArrayList<>()).add(waiter);
            waiter.deadline = loop.after(wait, () -> {
                stopWaiting(key, waiter);
                requester.fail("");
            });
        }
    }

    boolean unpublish(String job, String key) {
        Set<String> own = keysOfJob.get(job);
        return own != null && own.remove(key) && entries.remove(key) != null;
    }

    void forget(String job) {
        Objects.requireNonNullElse(keysOfJob.remove(job), Set.<String>of()).forEach(entries::remove);
        Map.copyOf(waiters)
                .forEach((key, waiting) -> List.copyOf(waiting).stream()
                        .filter(waiter -> waiter.job.equals(job))
                        .forEach(waiter -> stopWaiting(key, waiter)));
    }

    private boolean read(String key, Requester requester) {
        Entry entry = entries.get(key);
        if (entry != null) {
            requester.succeed(entry.value);
            if (entry.readOnce) {
                unpublish(entry.owner, key);
            }
        }
        return entry != null;
    }

    private void stopWaiting(String key, Waiter waiter) {
        waiter.deadline.cancel();
        List<Waiter> waiting = requireNonNull(waiters.get(key));
        waiting.remove(waiter);
        if (waiting.isEmpty()) {
            waiters.remove(key);
        }
    }
}
