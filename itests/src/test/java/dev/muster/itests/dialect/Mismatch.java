package dev.muster.itests.dialect;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One field of one rank in which Muster departs from the real launcher, or else the outcome of the whole line. */
record Mismatch(Verdict verdict, int rank, String field) {
    static final String OUTCOME = "outcome";

    boolean lineHas(String pattern) {
        return verdict.line().has(pattern);
    }

    /** Whether the real launcher failed with such words, and Muster ran the line. */
    boolean realFails(String pattern) {
        return !verdict.real().ran() && verdict.muster().ran() && says(verdict.real(), pattern);
    }

    /** Whether Muster refused with such words, and the real launcher ran the line. */
    boolean musterRefuses(String pattern) {
        return verdict.real().ran() && verdict.muster().refusedAsMuster() && says(verdict.muster(), pattern);
    }

    private static boolean says(Answer answer, String pattern) {
        return Pattern.compile(pattern)
                .matcher(answer.message().replaceAll("\\s+", " "))
                .find();
    }

    boolean isIn(String fieldPattern) {
        return !field.equals(OUTCOME) && field.matches(fieldPattern);
    }

    /** Whether the field is the host, or follows from the hosts of the ranks. A is set only on the head unless it is passed. */
    boolean followsFromHosts() {
        return isIn("host|cpus|A|.*(LOCAL|NODE_RANK).*")
                && !verdict.real().column("host").equals(verdict.muster().column("host"))
                && (!isIn(".*(LOCAL|NODE)_RANK") || muster(field).equals(String.valueOf(musterLocalRank())))
                && (!isIn(".*LOCAL_SIZE") || muster(field).equals(String.valueOf(musterLocalSize())));
    }

    /** Whether the field is the CPUs, and Muster gave each rank of this host those that the line asks for. */
    boolean musterBinds(Function<AskedCpus, String> asked) {
        if (!isIn("cpus")) {
            return false;
        }
        List<String> given = verdict.muster().ranks().stream()
                .filter(other -> muster("host").equals(other.get("host")))
                .map(other -> other.getOrDefault("cpus", ""))
                .toList();
        return given.equals(IntStream.range(0, given.size())
                .mapToObj(localRank -> asked.apply(new AskedCpus(verdict.line(), localRank, given.size())))
                .toList());
    }

    private int musterLocalRank() {
        return Collections.frequency(verdict.muster().column("host").subList(0, rank), muster("host"));
    }

    private int musterLocalSize() {
        return Collections.frequency(verdict.muster().column("host"), muster("host"));
    }

    StatedSlots slots() {
        return StatedSlots.of(verdict.line());
    }

    String real(String name) {
        return verdict.real().column(name).get(rank);
    }

    String muster(String name) {
        return verdict.muster().column(name).get(rank);
    }

    boolean isRemote() {
        return !real("host").equals("head");
    }

    /** The real launcher's ranks that have the same value of a field as this one. */
    List<Map<String, String>> realRanksOfSame(String name) {
        return verdict.real().ranks().stream()
                .filter(other -> real(name).equals(other.get(name)))
                .toList();
    }

    /** How many values of one field there are among the real launcher's ranks that share another with this one. */
    long realValuesAmongSame(String counted, String shared) {
        return realRanksOfSame(shared).stream()
                .map(other -> other.get(counted))
                .distinct()
                .count();
    }

    /** Whether the real launcher let this rank use every CPU. All test hosts have those of this machine. */
    boolean isReallyUnbound() {
        return real("cpus").equals(AskedCpus.ALL);
    }
}
