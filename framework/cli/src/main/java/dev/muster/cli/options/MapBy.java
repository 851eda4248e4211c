package dev.muster.cli.options;

import dev.muster.rmaps.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** {@code --map-by}, with the options that are short for it, taken apart. */
final class MapBy {
    private static final String FILE = "file=";
    private static final String CPUS = "pe=";

    /** What is left for the rmaps components, in lower case. */
    List<String> words = new ArrayList<>();

    @Nullable
    String file;

    Level spread = Level.NODE;
    int ranksPerPart;
    int cpusPerRank;
    boolean oversubscribe;
    boolean noOversubscribe;
    boolean noLocal;

    MapBy(List<CommandLine> lines) {
        oversubscribe = PlacementOption.OVERSUBSCRIBE.isIn(lines);
        noOversubscribe = PlacementOption.NO_OVERSUBSCRIBE.isIn(lines);
        noLocal = PlacementOption.NO_LOCAL.isIn(lines);
        cpusPerRank = PlacementOption.CPUS_PER_RANK.count(lines);
        file = PlacementOption.RANKFILE.value(lines);
        for (String part : PlacementOption.MAP_BY
                .valueOr(PlacementOption.BY_PART, "by", lines)
                .split(":", -1)) {
            if (part.regionMatches(true, 0, FILE, 0, FILE.length())) {
                setFile(part.substring(FILE.length()));
            } else {
                for (String word : part.toLowerCase(Locale.ROOT).split(",", -1)) {
                    take(word.strip());
                }
            }
        }
        if (oversubscribe && noOversubscribe) {
            throw PlacementOption.contradiction("OVERSUBSCRIBE", "NOOVERSUBSCRIBE");
        }
        if (words.size() == 1) {
            spread = Level.named(words.getFirst()).orElse(Level.NODE);
        }
        takeCounts(lines);
        if (PlacementOption.RANKFILE.isIn(lines)) {
            if (!words.isEmpty() && !words.equals(List.of("rankfile"))) {
                throw PlacementOption.contradiction("--rankfile", toString());
            }
            words = List.of("rankfile");
        }
    }

    private void setFile(String named) {
        if (file != null && !file.equals(named)) {
            throw PlacementOption.contradiction(FILE + named, "the file " + file);
        }
        file = named;
    }

    private void take(String word) {
        switch (word) {
            case "" -> {}
            case "oversubscribe" -> oversubscribe = true;
            case "nooversubscribe" -> noOversubscribe = true;
            case "nolocal" -> noLocal = true;
            default -> {
                if (word.startsWith(CPUS)) {
                    int count = PlacementOption.count("PE", word.substring(CPUS.length()));
                    if (cpusPerRank > 0 && cpusPerRank != count) {
                        throw PlacementOption.contradiction("PE=" + count, cpusPerRank + " CPUs per rank");
                    }
                    cpusPerRank = count;
                } else {
                    words.add(word);
                }
            }
        }
    }

    private void takeCounts(List<CommandLine> lines) {
        setCount("-N", "ppr", PlacementOption.PER_NODE.count(lines), "node");
        setCount("-pernode", "ppr", PlacementOption.ONE_PER_NODE.isIn(lines) ? 1 : 0, "node");
        setCount("-npersocket", "ppr", PlacementOption.PER_SOCKET.count(lines), "socket");
        setCount("-ppn", "ppn", PlacementOption.PER_TURN.count(lines), "node");
        if (words.size() == 3 && words.getFirst().equals("ppr")) {
            int count = PlacementOption.count("the N of ppr:N", words.get(1));
            Level part = Level.named(words.get(2)).orElse(Level.NODE);
            if (part != Level.NODE) {
                spread = part;
                ranksPerPart = count;
            }
        }
    }

    /** The count decides the hosts, and a plain policy beside it only spreads the ranks inside each. */
    private void setCount(String option, String policy, int count, String part) {
        if (count == 0) {
            return;
        }
        List<String> counted = List.of(policy, Integer.toString(count), part);
        String given = String.join(":", words);
        if (!given.isEmpty() && !given.equals("slot") && Level.named(given).isEmpty() && !words.equals(counted)) {
            throw PlacementOption.contradiction(option, toString());
        }
        words = counted;
    }

    @Override
    public String toString() {
        return "mapping by " + String.join(":", words);
    }
}
