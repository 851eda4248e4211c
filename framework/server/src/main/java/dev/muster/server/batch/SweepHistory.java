package dev.muster.server.batch;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What earlier runs of a sweep have recorded, and so which lines are still to run, under which numbers.
 *
 * <p>Lines may be added, moved or removed between runs. So a job is known by its words, and by how many lines before it have the same.
 */
final class SweepHistory {
    private static final int HASH_BYTES = 12;

    private final Map<String, Long> numbers = new HashMap<>();
    private final Set<String> succeeded = new HashSet<>();
    private final Set<Long> recordedNumbers = new HashSet<>();
    private final Map<String, Integer> repeats = new HashMap<>();
    private long highestRecorded;

    /** The numbers above {@link #highestRecorded} and up to this one have been given out in this run. */
    private long highestGiven;

    /** Takes a record. All of them come before the first line. */
    void add(String id, long number, int status) {
        numbers.put(id, number);
        recordedNumbers.add(number);
        highestRecorded = Math.max(highestRecorded, number);
        highestGiven = highestRecorded;
        if (status == 0) {
            succeeded.add(id);
        }
    }

    /** Takes each line in the order of the file, and returns its job unless that has succeeded. */
    Optional<BatchJob> toRun(BatchFile.JobEntry line) {
        String hash = hash(line.words());
        String id = hash + "-" + repeats.merge(hash, 1, Integer::sum);
        if (succeeded.contains(id)) {
            return Optional.empty();
        }
        Long recorded = numbers.get(id);
        return Optional.of(new BatchJob(line, recorded != null ? recorded : unusedNumber(line.number()), id));
    }

    /** With another job's number, a job would overwrite that one's output. */
    private long unusedNumber(long line) {
        if (line <= highestRecorded && !recordedNumbers.contains(line)) {
            return line;
        }
        highestGiven = Math.max(line, highestGiven + 1);
        return highestGiven;
    }

    static String hash(List<Bytes> words) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (Bytes word : words) {
                digest.update(
                        ByteBuffer.allocate(Integer.BYTES).putInt(word.length()).array());
                digest.update(word.toArray());
            }
            return HexFormat.of().formatHex(digest.digest(), 0, HASH_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
