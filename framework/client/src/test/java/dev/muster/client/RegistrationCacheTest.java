package dev.muster.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RegistrationCacheTest {
    private static final int ADDRESSES = 24;

    /** The model has a list of registrations for each address. A step inserts a range, or deletes a registration. */
    @Property(seed = "1", tries = 500)
    void holdsTheLongestRunsOfAddressesWithTheSameRegistrations(
            @ForAll @Size(max = 60) List<@IntRange(max = 99_999) Integer> steps, @ForAll boolean high) {
        long base = high ? 1L << 46 : 0;
        RegistrationCache<int[]> cache = new RegistrationCache<>();
        List<int[]> live = new ArrayList<>();
        for (int step : steps) {
            if (step % 5 < 2 && !live.isEmpty()) {
                int[] bounds = live.remove(step / 5 % live.size());
                cache.delete(base + bounds[0], base + bounds[1], bounds);
            } else {
                int one = step / 5 % ADDRESSES;
                int other = step / 5 / ADDRESSES % ADDRESSES;
                int[] bounds = {Math.min(one, other), Math.max(one, other)};
                live.add(bounds);
                cache.insert(base + bounds[0], base + bounds[1], bounds);
            }
            assertThat(List.copyOf(cache.ranges())).isEqualTo(runs(live, base));
        }
    }

    private static List<RegistrationCache.Range<int[]>> runs(List<int[]> live, long base) {
        List<RegistrationCache.Range<int[]>> runs = new ArrayList<>();
        int start = 0;
        for (int address = 1; address <= ADDRESSES; address++) {
            List<int[]> covering = covering(live, start);
            if (!covering.equals(covering(live, address))) {
                if (!covering.isEmpty()) {
                    runs.add(new RegistrationCache.Range<>(base + start, base + address, covering));
                }
                start = address;
            }
        }
        return runs;
    }

    private static List<int[]> covering(List<int[]> live, int address) {
        return live.stream()
                .filter(bounds -> bounds[0] <= address && address < bounds[1])
                .toList();
    }
}
