package dev.muster.runtime.scheduling;

import dev.muster.core.Refusal;
import dev.muster.runtime.placement.PlacementRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The numbers of ranks that will do for each program of a spawn, as MPI's info key {@code soft} gives them. */
public final class SoftSizes {
    private static final String TRIPLET = "-?\\d{1,10}(:-?\\d{1,10}){0,2}";

    /** Each program's numbers, rising. */
    private final List<int[]> allowed = new ArrayList<>();

    /** Takes each program's most ranks and its value of the key, such as {@code 1,2:10:2}. It may refuse. */
    public SoftSizes(List<Integer> most, List<Optional<String>> values) {
        for (int i = 0; i < most.size(); i++) {
            int limit = most.get(i);
            allowed.add(values.get(i).map(text -> parse(text, limit)).orElse(new int[] {limit}));
        }
    }

    private static int[] parse(String text, int most) {
        BitSet sizes = new BitSet();
        for (String entry : text.split(",", -1)) {
            String triplet = entry.strip();
            if (!triplet.matches(TRIPLET) || triplet.matches(".*:.*:-?0+")) {
                throw new Refusal(
                        "the info key soft cannot be '" + text + "'",
                        "Write numbers and ranges between commas, such as 1,4:8 or 2:16:2.");
            }
            String[] numbers = triplet.split(":", -1);
            long first = Long.parseLong(numbers[0]);
            long last = numbers.length > 1 ? Long.parseLong(numbers[1]) : first;
            long step = numbers.length > 2 ? Long.parseLong(numbers[2]) : 1;
            long stride = Math.abs(step);
            long low = Math.max(1, step > 0 ? first : last);
            long high = Math.min(step > 0 ? last : first, Math.min(most, PlacementRequest.MAX_RANKS));
            for (long size = low + Math.floorMod(first - low, stride); size <= high; size += stride) {
                sizes.set((int) size);
            }
        }
        if (sizes.isEmpty()) {
            throw new Refusal(
                    "the info key soft is '" + text + "', which allows no number of ranks from 1 to " + most,
                    "Allow one, or raise maxprocs.");
        }
        return sizes.stream().toArray();
    }

    /** The most ranks that a program may get. */
    public int most(int program) {
        int[] sizes = allowed.get(program);
        return sizes[sizes.length - 1];
    }

    /**
     * Returns what {@code place} makes of the largest sizes that it does not refuse, earlier programs growing first. If it
     * refuses the smallest, so does this.
     */
    public <T> T largest(Function<List<Integer>, T> place) {
        List<Integer> sizes = new ArrayList<>();
        allowed.forEach(own -> sizes.add(own[0]));
        T best = place.apply(List.copyOf(sizes));
        for (int program = 0; program < allowed.size(); program++) {
            int[] own = allowed.get(program);
            int fits = 0;
            int tooMany = own.length;
            while (tooMany - fits > 1) {
                int middle = (fits + tooMany) >>> 1;
                sizes.set(program, own[middle]);
                try {
                    best = place.apply(List.copyOf(sizes));
                    fits = middle;
                } catch (Refusal e) {
                    tooMany = middle;
                }
            }
            sizes.set(program, own[fits]);
        }
        return best;
    }
}
