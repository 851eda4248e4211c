package dev.muster.runtime.snapshots;

import dev.muster.core.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** When a job has answered requests with snapshots. Snapshots carry the longest time that it took to the job's next run. */
public final class SaveTimes {
    private static final String KEY = "longest-save-ms";

    private final LongSupplier clockNs;
    private final Map<String, List<Bytes>> description;
    private OptionalLong askedNs = OptionalLong.empty();
    private OptionalLong endedNs = OptionalLong.empty();
    private LongConsumer whenAnswered = _ -> {};
    private long answeredNs;
    private int answers;
    private boolean answerOwed;
    private boolean anyComplete;

    /** {@code earlier} describes the job in the snapshot that it goes on from. */
    SaveTimes(LongSupplier clockNs, Map<String, List<Bytes>> description, Map<String, List<Bytes>> earlier) {
        this.clockNs = clockNs;
        this.description = description;
        read(earlier).ifPresent(this::note);
    }

    void asked() {
        answerOwed = true;
        if (askedNs.isEmpty()) {
            askedNs = OptionalLong.of(clockNs.getAsLong());
        }
    }

    /** Ranks that have got the request may still answer it, though too late to be timed. */
    void refused(boolean reachedRanks) {
        answerOwed &= reachedRanks;
        askedNs = OptionalLong.empty();
    }

    /** All files of a snapshot are stored, and its description is about to be. */
    void stored() {
        askedNs.ifPresent(since -> note(Duration.ofNanos(clockNs.getAsLong() - since)));
        askedNs = OptionalLong.empty();
    }

    void complete(long number) {
        anyComplete = true;
        if (answerOwed) {
            answerOwed = false;
            answers++;
            answeredNs = clockNs.getAsLong();
            whenAnswered.accept(number);
        }
    }

    /** The ranks are gone. */
    void ended() {
        endedNs = OptionalLong.of(clockNs.getAsLong());
    }

    /** Takes what gets the number of each snapshot that answers a request, in time or not. */
    public void onAnswer(LongConsumer action) {
        whenAnswered = action;
    }

    /** Whether the ranks ended within that time of their first answer. Ranks that have answered twice do not exit on a request. */
    public boolean endedOnRequest(Duration within) {
        return answers == 1 && endedNs.orElseGet(clockNs) - answeredNs < within.toNanos();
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
