package dev.muster.cli.top;

import dev.muster.server.top.RankLoad;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ranks of a job that differ from the others, by their state or by a measure. */
final class Outliers {
    private static final Set<String> ODD_STATES = Set.of("failed", "stopped", RankLoad.SILENT, RankLoad.LOST);

    private final List<RankLoad> ranks;
    private final List<Spread> spreads = new ArrayList<>();
    private final Map<String, List<RankLoad>> kinds = new LinkedHashMap<>();
    private final Map<RankLoad, List<String>> notes = new HashMap<>();

    Outliers(List<RankLoad> ranks) {
        this.ranks = ranks;
        for (RankLoad rank : ranks) {
            if (ODD_STATES.contains(rank.state())) {
                kinds.computeIfAbsent(rank.state(), _ -> new ArrayList<>()).add(rank);
            }
        }
        List<RankLoad> alive = ranks.stream().filter(RankLoad::isAlive).toList();
        for (Measure measure : alive.isEmpty() ? new Measure[0] : Measure.values()) {
            Spread spread = Spread.of(measure, alive);
            spreads.add(spread);
            add(measure.outlier(false), spread.low());
            add(measure.outlier(true), spread.high());
        }
    }

    private void add(String kind, List<RankLoad> some) {
        kinds.put(kind, some);
        some.forEach(rank -> notes.computeIfAbsent(rank, _ -> new ArrayList<>()).add(kind));
    }

    /** None if no rank is alive. */
    List<Spread> spreads() {
        return spreads;
    }

    List<String> notesOf(RankLoad rank) {
        return notes.getOrDefault(rank, List.of());
    }

    boolean contains(RankLoad rank) {
        return notes.containsKey(rank) || ODD_STATES.contains(rank.state());
    }

    /** Returns all ranks. The kinds of outlier take turns in front, so that a thousand of one kind do not hide one of another. */
    List<RankLoad> oddFirst() {
        Set<RankLoad> ordered = new LinkedHashSet<>();
        int longest = kinds.values().stream().mapToInt(List::size).max().orElse(0);
        for (int place = 0; place < longest; place++) {
            for (List<RankLoad> kind : kinds.values()) {
                if (place < kind.size()) {
                    ordered.add(kind.get(place));
                }
            }
        }
        ranks.stream().filter(RankLoad::isAlive).forEach(ordered::add);
        ordered.addAll(ranks);
        return List.copyOf(ordered);
    }
}
