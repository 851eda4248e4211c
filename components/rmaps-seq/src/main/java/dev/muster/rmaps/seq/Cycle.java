package dev.muster.rmaps.seq;

import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Mention;
import dev.muster.rmaps.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Goes round the entries of the host list as often as it takes, as Hydra does, and gives each its count of ranks per turn. */
final class Cycle implements Mapper {
    static final String NAME = "cycle";

    private static final Parameter<Integer> COUNT = Parameter.integer("the N of cycle=N", 1, 1, 10_000_000, "");

    /** The ranks of each turn for each {@link #part} of the host, or 0 for the entry's own count. */
    private final int perTurn;

    private final Level part;
    private final List<String> modifiers;

    /** Takes the words of the policy, or refuses. */
    Cycle(List<String> words) {
        String first = words.getFirst();
        String count = first.substring(first.indexOf('=') + 1);
        part = Level.named(count).orElse(Level.NODE);
        perTurn = first.equals(NAME) ? 0 : part == Level.NODE ? COUNT.parse(count, "--map-by") : 1;
        modifiers = words.subList(1, words.size());
        if (!List.of("repeats", "ascending", "descending").containsAll(modifiers)
                || modifiers.containsAll(List.of("ascending", "descending"))) {
            throw new Refusal(
                    "--map-by cannot be '" + String.join(":", words) + "'",
                    ":REPEATS, and :ASCENDING or :DESCENDING, may follow cycle.");
        }
    }

    @Override
    public Slots slots() {
        return Slots.IGNORED;
    }

    @Override
    public boolean needsMachines() {
        return part != Level.NODE;
    }

    @Override
    public void map(Program program) {
        List<Mention> turns = turns(program);
        int[] room = new int[program.hostCount()];
        long[] perRound = new long[room.length];
        turns.forEach(turn -> perRound[turn.host()] += turn.count());
        long allRoom = 0;
        long round = 0;
        long earlier = 0;
        long oneRound = 0;
        for (int host = 0; host < room.length; host++) {
            room[host] = perRound[host] == 0 ? 0 : program.capacity(host);
            allRoom += room[host];
            round += perRound[host];
            earlier += program.ranksBefore(host);
            oneRound += Math.min(perRound[host], room[host]);
        }
        long left = program.ranks().isPresent() ? program.ranks().getAsInt() : oneRound;
        if (left == 0 || left > allRoom) {
            throw program.tooFewSlots(Math.max(1, left));
        }
        // A later program goes on where the earlier ones stopped.
        long passed = earlier % round;
        while (left > 0) {
            for (Mention turn : turns) {
                long due = Math.min(Math.min(left, room[turn.host()]), turn.count() - passed);
                passed = Math.max(0, passed - turn.count());
                for (; due > 0; due--, left--) {
                    program.place(turn.host());
                    room[turn.host()]--;
                }
            }
            turns.removeIf(turn -> room[turn.host()] == 0);
        }
    }

    private List<Mention> turns(Program program) {
        List<Mention> turns = new ArrayList<>();
        for (Mention mention : program.mentions()) {
            int count = mention.count();
            if (!turns.isEmpty() && turns.getLast().name().equals(mention.name()) && !modifiers.contains("repeats")) {
                count = Math.clamp((long) count + turns.removeLast().count(), 0, Integer.MAX_VALUE);
            }
            if (perTurn > 0 && count > 0) {
                count = needsMachines() ? program.partsOn(mention.host(), part) : perTurn;
            }
            turns.add(new Mention(mention.host(), mention.name(), count));
        }
        turns.removeIf(turn -> turn.count() == 0);
        if (modifiers.contains("ascending")) {
            turns.sort(Comparator.comparingInt(Mention::count));
        } else if (modifiers.contains("descending")) {
            turns.sort(Comparator.comparingInt(Mention::count).reversed());
        }
        return turns;
    }
}
