package dev.muster.runtime.binding;

import dev.muster.core.Refusal;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of {@code --gpus-per-rank}: each group of {@code ranks} gets {@code gpus}. One of the two is 1.
 *
 * @param hidesOthers whether a rank sees only its own GPUs, and not those of the job's other ranks too
 * @param variables those of the job's variables that say which GPUs it may use, and how they are numbered
 * @param scheduled whether the job is in a scheduler's allocation, where each host has its own lists
 */
public record GpusPerRank(int gpus, int ranks, boolean hidesOthers, Map<String, String> variables, boolean scheduled) {
    /** Reads {@code 2}, {@code 1/4} or {@code 1:peers-visible}, or refuses. */
    public static GpusPerRank parse(String text) {
        Matcher value = Pattern.compile(
                        "([1-9][0-9]{0,5})(?:/([1-9][0-9]{0,5}))?(:peers-visible)?", Pattern.CASE_INSENSITIVE)
                .matcher(text.strip());
        if (!value.matches()) {
            throw new Refusal(
                    "--gpus-per-rank cannot be '" + text + "'",
                    "Give a number from 1, or a fraction such as 1/2; :peers-visible may follow.");
        }
        int gpus = Integer.parseInt(value.group(1));
        int ranks = value.group(2) == null ? 1 : Integer.parseInt(value.group(2));
        int divisor = BigInteger.valueOf(gpus).gcd(BigInteger.valueOf(ranks)).intValue();
        if (gpus != divisor && ranks != divisor) {
            throw new Refusal(
                    "--gpus-per-rank " + text + " would give a rank parts of several GPUs",
                    "Give a whole number, or 1/N for N ranks on each GPU.");
        }
        return new GpusPerRank(gpus / divisor, ranks / divisor, value.group(3) == null, Map.of(), false);
    }

    /** Returns the same for a job that has these variables. */
    public GpusPerRank within(Map<String, String> ofJob, boolean inAllocation) {
        return new GpusPerRank(gpus, ranks, hidesOthers, ofJob, inAllocation);
    }

    /** Returns how many GPUs that many ranks of one host take. */
    public long neededBy(int localRanks) {
        return (long) Math.ceilDiv(localRanks, ranks) * gpus;
    }

    @Override
    public String toString() {
        return gpus + (ranks == 1 ? "" : "/" + ranks) + (hidesOthers ? "" : ":peers-visible");
    }
}
