package dev.muster.cli.top;

import dev.muster.cli.text.ClockText;
import dev.muster.cli.text.Table;
import dev.muster.core.Ranges;
import dev.muster.runtime.summary.HostNames;
import dev.muster.server.top.JobLoad;
import dev.muster.server.top.RankLoad;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of one job's frame. Only the rows that are shown are formatted. */
final class JobTables {
    private static final int HOST_COLUMNS = 20;
    private static final int RANK_LIST_COLUMNS = 18;

    private final JobLoad job;
    private final Outliers outliers;
    private final Map<String, List<RankLoad>> byHost;

    JobTables(JobLoad job) {
        this.job = job;
        outliers = new Outliers(job.ranks());
        byHost = job.ranks().stream()
                .collect(Collectors.groupingBy(RankLoad::host, LinkedHashMap::new, Collectors.toList()));
    }

    int nodeCount() {
        return byHost.size();
    }

    int rankCount() {
        return job.ranks().size();
    }

    List<String> heading() {
        List<String> lines = new ArrayList<>();
        lines.add("job " + job.job() + ": " + job.state()
                + (job.command().isEmpty() ? "" : ", " + ClockText.of(job.seconds()) + ", " + job.command()));
        if (!job.note().isEmpty()) {
            lines.add(job.note());
        }
        if (rankCount() > 0) {
            lines.add(count(rankCount(), "rank") + " on " + count(nodeCount(), "node") + ": " + states(job.ranks()));
        }
        for (String state : List.of(RankLoad.SILENT, RankLoad.LOST)) {
            List<String> hosts = job.ranks().stream()
                    .filter(rank -> rank.state().equals(state))
                    .map(RankLoad::host)
                    .distinct()
                    .toList();
            if (!hosts.isEmpty()) {
                lines.add(count(hosts.size(), state + " node") + ": " + HostNames.sorted(hosts));
            }
        }
        return lines;
    }

    /** Empty if no rank is alive. */
    List<String> spread() {
        Table table = new Table("", "MIN", "MEDIAN", "MAX", "TOTAL", "OUTLIERS").alignRight(1, 4);
        for (Spread spread : outliers.spreads()) {
            Measure measure = spread.measure();
            table.add(
                    measure.name(),
                    measure.format(spread.min()),
                    measure.format(spread.median()),
                    measure.format(spread.max()),
                    measure == Measure.QUIET ? "" : measure.formatTotal(job.ranks()),
                    Stream.of(named(spread.low(), "low"), named(spread.high(), "high"))
                            .filter(words -> !words.isEmpty())
                            .collect(Collectors.joining("; ")));
        }
        return outliers.spreads().isEmpty() ? List.of() : lines(table);
    }

    /** Returns the heading, and that many rows from the first that is wanted. */
    List<String> nodes(Order order, int from, int rows) {
        List<List<RankLoad>> nodes = new ArrayList<>(byHost.values());
        if (order == Order.ODD) {
            Map<String, Long> odd = job.ranks().stream()
                    .filter(outliers::contains)
                    .collect(Collectors.groupingBy(RankLoad::host, Collectors.counting()));
            nodes.sort(Comparator.comparing(
                            (List<RankLoad> node) -> node.stream().noneMatch(RankLoad::isOutOfReach))
                    .thenComparingLong(node -> -odd.getOrDefault(node.getFirst().host(), 0L)));
        }
        order.measure().ifPresent(measure -> nodes.sort(Comparator.comparingDouble(node -> -measure.total(node))));
        Table table = new Table("NODE", "RANKS", "CPU", "MEMORY", "OUTPUT", "QUIET", "NOTE").alignRight(1, 5);
        for (List<RankLoad> node : nodes.subList(from, from + rows)) {
            Stream<String> notes = node.stream()
                    .flatMap(rank -> Stream.concat(
                            Stream.of(rank.state()).filter(state -> !state.equals("running")),
                            outliers.notesOf(rank).stream()));
            table.add(cells(List.of(host(node.getFirst()), Integer.toString(node.size())), node, tally(notes)));
        }
        return lines(table);
    }

    /** Like {@link #nodes}. Where all ranks are shown, the outliers need not come first, and rows keep their places. */
    List<String> ranks(Order order, int from, int rows) {
        List<RankLoad> ranks =
                new ArrayList<>(order == Order.ODD && rows < rankCount() ? outliers.oddFirst() : job.ranks());
        order.measure()
                .ifPresent(measure ->
                        ranks.sort(Comparator.comparingDouble(rank -> rank.isAlive() ? -measure.of(rank) : 1)));
        Table table =
                new Table("RANK", "NODE", "STATE", "PID", "CPU", "MEMORY", "OUTPUT", "QUIET", "NOTE").alignRight(3, 7);
        for (RankLoad rank : ranks.subList(from, from + rows)) {
            String name = (rank.jobNumber() == 1 ? "" : rank.jobNumber() + ".") + rank.rank();
            table.add(cells(
                    List.of(name, host(rank), rank.state(), rank.pid() == 0 ? "-" : Integer.toString(rank.pid())),
                    List.of(rank),
                    String.join(", ", outliers.notesOf(rank))));
        }
        return lines(table);
    }

    /** Returns the row with the totals of the ranks before its last cell. */
    static String[] cells(List<String> first, List<RankLoad> ranks, String last) {
        List<String> cells = new ArrayList<>(first);
        for (Measure measure : Measure.values()) {
            cells.add(measure.formatTotal(ranks));
        }
        cells.add(last);
        return cells.toArray(String[]::new);
    }

    static List<String> lines(Table table) {
        return table.toString().lines().map(String::stripTrailing).toList();
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static String states(List<RankLoad> ranks) {
        return tally(ranks.stream().map(RankLoad::state));
    }

    /** Such as "14 running, 2 failed". */
    private static String tally(Stream<String> words) {
        return words
                .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .collect(Collectors.joining(", "));
    }

    /** Such as "low: ranks 3,7", or only their number if the list is long or has spawned ranks. */
    private static String named(List<RankLoad> ranks, String side) {
        if (ranks.isEmpty()) {
            return "";
        }
        String list = Ranges.of(ranks.stream().map(RankLoad::rank).distinct().toList())
                .named("rank");
        boolean counted = list.length() > RANK_LIST_COLUMNS || ranks.stream().anyMatch(rank -> rank.jobNumber() != 1);
        return counted ? ranks.size() + " " + side : side + ": " + list;
    }

    /** Hosts' names tend to differ at the end of their first part. */
    private static String host(RankLoad rank) {
        String name = rank.host();
        String first = name.length() <= HOST_COLUMNS || name.matches("[0-9.]+") ? name : name.split("\\.", 2)[0];
        return first.length() <= HOST_COLUMNS ? first : "~" + first.substring(first.length() - HOST_COLUMNS + 1);
    }
}
