package dev.muster.runtime.scheduling;

import dev.muster.core.Refusal;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.scheduling.SlotAllocator.Allocation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * The spawns that wait for slots of other submitted jobs. No new job starts while one does, so none starves.
 *
 * <p>The parents of these spawns hold slots, and might wait for each other for good. But a parent does no work while it waits, so
 * it lends its slots to the spawns of other jobs. If that is not enough, and every submitted job that holds slots waits for a
 * spawn, one of them gets all slots.
 */
final class SpawnQueue {
    /** The AOT cache cannot hold what {@code Comparator.comparingLong} returns, so every head would generate its class. */
    private static final Comparator<Allocation> OLDEST_FIRST = (a, b) -> Long.compare(a.turn(), b.turn());

    private final Set<Allocation> taken;
    private final Map<Allocation, BooleanSupplier> waiting = new LinkedHashMap<>();

    /** {@code taken} is a view of the allocations that hold slots. */
    SpawnQueue(Set<Allocation> taken) {
        this.taken = taken;
    }

    int size() {
        return waiting.size();
    }

    void add(Allocation spawn, BooleanSupplier attempt) {
        waiting.put(spawn, attempt);
    }

    boolean remove(Allocation spawn) {
        return waiting.remove(spawn) != null;
    }

    /** Lets each try again, those of the oldest job first. */
    void admit() {
        for (Allocation spawn : waiting.keySet().stream().sorted(OLDEST_FIRST).toList()) {
            BooleanSupplier attempt = waiting.remove(spawn);
            if (attempt != null && !attempt.getAsBoolean()) {
                waiting.put(spawn, attempt);
            }
        }
    }

    /**
     * Returns the allocations whose slots the spawn must borrow, or nothing if it has to wait. It refuses if waiting would not help.
     *
     * @param place refuses if the spawn does not fit beside that
     */
    Optional<Set<Allocation>> lendersFor(Allocation spawn, Function<Occupancy, ?> place, ToIntFunction<String> slots) {
        Predicate<Allocation> isOwn = other -> other.turn() == spawn.turn();
        Occupancy own = spawn.heldBy(isOwn);
        Object _ = place.apply(own);

        // The parent goes on with the spawn, so what it has lent must be back.
        Predicate<Set<Allocation>> suffice = lenders -> {
            Occupancy rest = spawn.besideLoansOf(lenders);
            return (!spawn.hasWaited() || hasRoom(own, rest, slots)) && fits(place, rest);
        };
        List<Allocation> parents = new ArrayList<>();
        Set<Long> blocked = new HashSet<>(Set.of(spawn.turn()));
        for (Allocation other : waiting.keySet()) {
            if (!isOwn.test(other)) {
                other.parent().ifPresent(parents::add);
                blocked.add(other.turn());
            }
        }
        // The youngest lend first, since their own turn comes last.
        parents.sort(OLDEST_FIRST.reversed());
        if (suffice.test(Set.copyOf(parents))) {
            return Optional.of(shortestStart(parents, suffice));
        } else if (taken.stream().allMatch(holder -> blocked.contains(holder.turn()))) {
            return Optional.of(Set.copyOf(taken.stream().filter(isOwn.negate()).toList()));
        }
        return Optional.empty();
    }

    /** Whether other jobs leave a job the slots that it holds. */
    private static boolean hasRoom(Occupancy own, Occupancy all, ToIntFunction<String> slots) {
        return own.slots().keySet().stream()
                .allMatch(host -> all.slotsOn(host) <= Math.max(own.slotsOn(host), slots.applyAsInt(host)));
    }

    static boolean fits(Function<Occupancy, ?> place, Occupancy others) {
        try {
            return place.apply(others) != null;
        } catch (Refusal e) {
            return false;
        }
    }

    /** The whole list is known to suffice. */
    private static Set<Allocation> shortestStart(List<Allocation> lenders, Predicate<Set<Allocation>> suffice) {
        int tooFew = -1;
        int enough = lenders.size();
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) / 2;
            if (suffice.test(Set.copyOf(lenders.subList(0, middle)))) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return Set.copyOf(lenders.subList(0, enough));
    }
}
