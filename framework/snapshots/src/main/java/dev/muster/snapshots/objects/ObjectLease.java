package dev.muster.snapshots.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The lock against a second job. It is the highest-numbered object in {@code locks/}, and says until when it holds. A job
 * takes over by creating the next number. Clocks only decide when that may be tried: a holder looks for a higher number
 * before it commits or removes a snapshot, so one that was stopped for long or whose clock is wrong loses in good order.
 */
final class ObjectLease {
    private static final Duration TERM = Duration.ofSeconds(60);
    private static final Duration RENEW_EVERY = TERM.dividedBy(4);
    private static final Pattern LINE = Pattern.compile("(\\d{1,18}) (\\S+) (\\d{1,18}) (\\S+) \\S+\n");
    private static final String UNKNOWN = "unknown";

    private final Node node;
    private final URI location;
    private final ObjectStore objects;
    private final String machine = machine();
    private final UUID token = UUID.randomUUID();
    private final long number;
    private Loop.Timer renewal = Loop.Timer.NONE;
    private volatile boolean released;

    /** Takes the lock or refuses. */
    ObjectLease(Node node, URI location, ObjectStore objects) throws IOException {
        this.node = node;
        this.location = location;
        this.objects = objects;
        long last = highest();
        if (last > 0) {
            refuseIfHeld(objects.get(ObjectKeys.LOCKS + last).orElse(new byte[0]));
        }
        number = last + 1;
        // Low numbers are removed, so one that could be created may still have been overtaken.
        if (!Pieces.create(objects, key(), until(Instant.now().plus(TERM))) || highest() != number) {
            throw taken("", "Wait until it has ended");
        }
        if (objects.putIfAbsent(key(), until(Instant.now().plus(TERM)))) {
            release();
            throw new Refusal(
                    "the service at " + location
                            + " ignores conditional writes, so two jobs could spoil each other's snapshots",
                    "Use a version of it that has them.");
        }
        if (last > 0) {
            objects.delete(ObjectKeys.LOCKS + last);
        }
        node.loop().post(() -> renewLater(Services.of(node).newWorker()));
    }

    /** Two processes that agree on this see each other's process ids. */
    private static String machine() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip() + "/"
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException e) {
            return UNKNOWN;
        }
    }

    private String key() {
        return ObjectKeys.LOCKS + number;
    }

    private byte[] until(Instant end) {
        return "%s %s %s %s %s\n"
                .formatted(
                        end.getEpochSecond(),
                        node.hostName(),
                        ProcessHandle.current().pid(),
                        machine,
                        token)
                .getBytes(UTF_8);
    }

    private long highest() throws IOException {
        return objects.list(ObjectKeys.LOCKS).stream()
                .filter(key -> key.matches("locks/[1-9]\\d{0,17}"))
                .mapToLong(key -> Long.parseLong(key.substring(ObjectKeys.LOCKS.length())))
                .max()
                .orElse(0);
    }

    private void refuseIfHeld(byte[] content) {
        Matcher holder = LINE.matcher(new String(content, UTF_8));
        if (!holder.matches()) {
            return;
        }
        long secondsLeft = Long.parseLong(holder.group(1)) - Instant.now().getEpochSecond();
        boolean dead = !machine.equals(UNKNOWN)
                && machine.equals(holder.group(4))
                && ProcessHandle.of(Long.parseLong(holder.group(3))).isEmpty();
        if (secondsLeft > 0 && !dead) {
            throw taken(
                    ": process " + holder.group(3) + " on " + holder.group(2),
                    "If it has died, its lock lapses in " + secondsLeft + " s. Wait until then or until it has ended");
        }
    }

    private Refusal taken(String holder, String wait) {
        return new Refusal("another job is using " + location + holder, wait + ", or give this job a URL of its own.");
    }

    /** Throws if another job has taken over. */
    void requireHeld() throws IOException {
        if (highest() != number) {
            throw new IOException("this job's lock has lapsed, and another job has taken it");
        }
    }

    private void renewLater(Worker worker) {
        if (!released) {
            // A renewal that fails is tried again, and a commit reports a service that stays away.
            renewal = node.loop()
                    .after(
                            RENEW_EVERY,
                            () -> worker.run(this::renew, () -> renewLater(worker), _ -> renewLater(worker)));
        }
    }

    private synchronized void renew() throws IOException {
        if (!released) {
            requireHeld();
            objects.put(key(), until(Instant.now().plus(TERM)));
        }
    }

    /** The object stays, so that numbers never go back. */
    synchronized void release() throws IOException {
        released = true;
        node.loop().post(() -> renewal.cancel());
        if (highest() == number) {
            objects.put(key(), until(Instant.EPOCH));
        }
    }
}
