package dev.muster.itests.dialect;

import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The slots that a drawn line of Open MPI gives each host, read from the line so that neither launcher is taken at its word. */
record StatedSlots(Map<String, Integer> byHost) {
    static StatedSlots of(Line line) {
        int cores = Math.max(1, AskedCpus.COUNT / (line.has("(?i):pe=2") ? 2 : 1));
        Map<String, Integer> inFile = new LinkedHashMap<>();
        List<String> rows = line.files.getOrDefault("hosts", "").lines().toList();
        for (MatchResult row : found("(?m)^(\\w+)(?: slots=(\\d+))?", String.join("\n", rows))) {
            int repeats = Collections.frequency(rows, row.group(1));
            inFile.put(
                    row.group(1),
                    row.group(2) != null ? Integer.parseInt(row.group(2)) : repeats > 1 ? repeats : cores);
        }
        Map<String, Integer> listed = new LinkedHashMap<>();
        for (MatchResult option : found("-(?:H|host) (\\S+)", line.script(""))) {
            for (MatchResult entry : found("(\\w+)(?::(\\d+))?", option.group(1).replace("localhost", "head"))) {
                listed.merge(
                        entry.group(1), entry.group(2) == null ? 1 : Integer.parseInt(entry.group(2)), Integer::sum);
            }
        }
        listed.replaceAll((host, slots) -> Math.min(slots, inFile.getOrDefault(host, slots)));
        return new StatedSlots(!listed.isEmpty() ? listed : !inFile.isEmpty() ? inFile : Map.of("head", cores));
    }

    private static List<MatchResult> found(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }

    /** Takes the host of each rank, as the other methods do. */
    boolean areExceededBy(List<String> hosts) {
        return excess(hosts).getMax() > 0;
    }

    /** Whether no host exceeds its slots while another has some free, and each program's excess can have been shared evenly. */
    boolean areSharedEvenlyBy(List<String> hosts, int programs) {
        IntSummaryStatistics excess = excess(hosts);
        return byHost.keySet().containsAll(hosts)
                && (excess.getMax() <= 0 || (excess.getMin() >= 0 && excess.getMax() - excess.getMin() <= programs));
    }

    /** Open MPI 4 puts its own machine before the other hosts. */
    Optional<String> firstFreeAfter(List<String> hosts) {
        List<String> free =
                byHost.keySet().stream().filter(host -> excess(host, hosts) < 0).toList();
        return free.contains("head") ? Optional.of("head") : free.stream().findFirst();
    }

    private IntSummaryStatistics excess(List<String> hosts) {
        return byHost.keySet().stream().mapToInt(host -> excess(host, hosts)).summaryStatistics();
    }

    private int excess(String host, List<String> hosts) {
        return Collections.frequency(hosts, host) - byHost.getOrDefault(host, 0);
    }
}
