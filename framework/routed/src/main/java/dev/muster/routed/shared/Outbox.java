package dev.muster.routed.shared;

import dev.muster.core.Bytes;
import dev.muster.oob.Lane;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;

/** The routed messages that a member has sent and their receivers have not confirmed. A relay may die with them. */
final class Outbox {
    /** Numbers rise over all of a member's letters, so each receiver sees them rise in each lane. */
    record Letter(long number, Lane lane, String tag, Bytes message) {}

    private final Map<Integer, Map<Lane, Deque<Letter>>> unconfirmed = new TreeMap<>();
    private long lastNumber;

    /** Returns the letter's number, which is never 0. */
    long keep(int[] receivers, Lane lane, String tag, Bytes message) {
        Letter letter = new Letter(++lastNumber, lane, tag, message);
        for (int receiver : receivers) {
            queue(receiver, lane).add(letter);
        }
        return letter.number;
    }

    void confirmed(int receiver, Lane lane, long number) {
        Deque<Letter> queue = queue(receiver, lane);
        while (!queue.isEmpty() && queue.getFirst().number <= number) {
            queue.remove();
        }
    }

    /** Drops the letters of those who have gone, and hands out the others', each lane in order. */
    void review(IntPredicate isPresent, BiConsumer<Integer, Letter> resend) {
        unconfirmed.keySet().removeIf(receiver -> !isPresent.test(receiver));
        unconfirmed.forEach((receiver, lanes) ->
                lanes.values().forEach(queue -> queue.forEach(letter -> resend.accept(receiver, letter))));
    }

    private Deque<Letter> queue(int receiver, Lane lane) {
        return unconfirmed
                .computeIfAbsent(receiver, _ -> new EnumMap<>(Lane.class))
                .computeIfAbsent(lane, _ -> new ArrayDeque<>());
    }
}
