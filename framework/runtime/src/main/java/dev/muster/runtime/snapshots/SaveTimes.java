package dev.muster.runtime.snapshots;

import dev.muster.core.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** The longest time that a job has taken to answer a request with a snapshot. Snapshots carry it to the job's next run. */
public final class SaveTimes {
    private static final String KEY = "longest-save-ms";

    private final LongSupplier clockNs;
    private final Map<String, List<Bytes>> description;
    private OptionalLong askedNs = OptionalLong.empty();
    private boolean anyComplete;

    /** {@code earlier} describes the job in the snapshot that it goes on from. */
    SaveTimes(LongSupplier clockNs, Map<String, List<Bytes>> description, Map<String, List<Bytes>> earlier) {
        this.clockNs = clockNs;
        this.description = description;
        read(earlier).ifPresent(this::note);
    }

    void asked() {
        if (askedNs.isEmpty()) {
            askedNs = OptionalLong.of(clockNs.getAsLong());
        }
    }

    void refused() {
        askedNs = OptionalLong.empty();
    }

    /** All files of a snapshot are stored, and its description is about to be. */
    void stored() {
        askedNs.ifPresent(since -> note(Duration.ofNanos(clockNs.getAsLong() - since)));
        askedNs = OptionalLong.empty();
    }

    void complete() {
        anyComplete = true;
    }

    /** Whether this run has made a snapshot. */
    public boolean anyComplete() {
        return anyComplete;
    }

    public Optional<Duration> longest() {
        return read(description);
    }

    private void note(Duration taken) {
        if (longest().filter(known -> known.compareTo(taken) >= 0).isEmpty()) {
            description.put(KEY, List.of(Bytes.utf8(Long.toString(taken.toMillis()))));
        }
    }

    private static Optional<Duration> read(Map<String, List<Bytes>> job) {
        return job.getOrDefault(KEY, List.of()).stream()
                .map(Bytes::toLatin1)
                .filter(text -> text.matches("[0-9]{1,10}"))
                .map(text -> Duration.ofMillis(Long.parseLong(text)))
                .findFirst();
    }
}
