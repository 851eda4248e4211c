package dev.muster.itests.dialect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What a launcher did with a line: its status, what each rank found, in the order of the ranks, and what it printed. */
record Answer(int status, List<Map<String, String>> ranks, String message) {
    private static final String END_OF_RANKS = "--\n";
    private static final String UNSET = "(unset)";

    /** A rank that adds one line to the file "seen" beside it. It starts no process, since thousands of it run. */
    static String rankScript(Peer peer) {
        String variables = peer.comparedVariables().stream()
                .map(name -> "|%1$s=${%1$s-%2$s}".formatted(name, UNSET))
                .collect(Collectors.joining());
        return """
                #!/bin/sh
                read -r host </proc/sys/kernel/hostname
                while read -r key value; do [ "$key" != Cpus_allowed_list: ] || cpus=$value; done </proc/self/status
                cd -P . && echo "rank=$%s|program=$1|host=$host|cpus=$cpus|folder=$PWD%s" >>"${0%%/*}/seen"
                """.formatted(peer.rankVariable(), variables);
    }

    static String text(int status, String seen, String message) {
        return status + "\n" + seen + END_OF_RANKS + message;
    }

    static Answer parse(String text) {
        int end = text.indexOf("\n" + END_OF_RANKS) + 1;
        List<String> lines = text.substring(0, end).lines().toList();
        List<Map<String, String>> ranks = new ArrayList<>();
        for (String line : lines.subList(1, lines.size())) {
            Map<String, String> rank = new LinkedHashMap<>();
            for (String field : line.split("\\|", -1)) {
                rank.put(field.substring(0, field.indexOf('=')), field.substring(field.indexOf('=') + 1));
            }
            ranks.add(rank);
        }
        ranks.sort(Comparator.comparing(rank -> "%9s".formatted(rank.get("rank"))));
        return new Answer(Integer.parseInt(lines.getFirst()), ranks, text.substring(end + END_OF_RANKS.length()));
    }

    boolean ran() {
        return status == 0 && !ranks.isEmpty();
    }

    /** Whether it ended with an error of its own before any rank ran, which a crash or a hang is not. */
    boolean refused() {
        return status != 0 && ranks.isEmpty() && !broke();
    }

    /** Muster has one status for its own errors. */
    boolean refusedAsMuster() {
        return status == 125 && refused();
    }

    /** Whether timeout ended it, with SIGTERM or at last with SIGKILL. */
    boolean hung() {
        return status == 124 || status == 137;
    }

    /** Whether it ran out of time, was killed by SIGABRT, SIGFPE or SIGSEGV, or met a bug in Muster. */
    boolean broke() {
        return hung()
                || Set.of(134, 136, 139).contains(status)
                || message.matches("(?s).*muster: [^\\n]*internal error.*");
    }

    /** One field of every rank. */
    List<String> column(String field) {
        return ranks.stream().map(rank -> rank.getOrDefault(field, UNSET)).toList();
    }

    /** The fields in which the ranks of two answers differ. */
    Set<String> fieldsThatDiffer(Answer other) {
        return ranks.stream()
                .flatMap(rank -> rank.keySet().stream())
                .filter(field -> !column(field).equals(other.column(field)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Shows the hosts and CPUs of the ranks, and these further fields; or else why it failed. */
    String describe(Set<String> fields) {
        if (!ran()) {
            String words =
                    message.replaceAll("-{5,}", "").replaceAll("\\s+", " ").strip();
            return "status " + status + " after " + ranks.size() + " ranks: "
                    + words.substring(0, Math.min(240, words.length()));
        }
        Set<String> shown = new LinkedHashSet<>(List.of("host", "cpus"));
        shown.addAll(fields);
        return shown.stream().map(field -> field + " " + column(field)).collect(Collectors.joining(" "));
    }
}
