package dev.muster.cli.top;

import dev.muster.cli.text.ClockText;
import dev.muster.cli.text.Table;
import dev.muster.server.top.JobLoad;
import dev.muster.server.top.LiveScreen;
import dev.muster.server.top.RankLoad;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fits what is known of one job, or a list of several, into a window. */
final class TopView implements LiveScreen.View {
    private static final int PLAIN_NODES = 16;
    private static final int PLAIN_RANKS = 64;

    /** With fewer rows left for the ranks, the spread and the nodes give way. */
    private static final int FEWEST_RANK_ROWS = 3;

    private static final String KEYS = "q quit  n nodes  sort: x odd, r rank, c cpu, m memory, o output, w quiet";
    private static final String LIST_KEYS =
            "q quit  sort: c cpu, m memory, o output, w quiet  muster top JOB shows one";
    private static final String HEADING = "\033[7m";
    private static final String PLAIN = "\033[m";

    /** What could move the cursor, or turn text round. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private record Line(String text, boolean isHeading) {}

    /** Makes a table's heading and some of its rows. */
    private interface Rows {
        List<String> of(Order order, int from, int count);
    }

    private List<JobLoad> jobs = List.of();
    private @Nullable JobTables only;
    private Order order;
    private boolean onlyNodes;
    private int scrolled;
    private int page = 1;

    TopView(Order order) {
        this.order = order;
    }

    @Override
    public void show(List<JobLoad> seen) {
        jobs = seen;
        only = seen.size() == 1 ? new JobTables(seen.getFirst()) : null;
    }

    @Override
    public void pressed(String key) {
        switch (key) {
            case "j", "\033[B", "\033OB" -> scrolled++;
            case "k", "\033[A", "\033OA" -> scrolled = Math.max(0, scrolled - 1);
            case " ", "\033[6~" -> scrolled += page;
            case "b", "\033[5~" -> scrolled = Math.max(0, scrolled - page);
            case "g", "\033[H", "\033OH", "\033[1~" -> scrolled = 0;
            case "G", "\033[F", "\033OF", "\033[4~" -> scrolled = Integer.MAX_VALUE / 2;
            case "n" -> {
                onlyNodes = !onlyNodes;
                scrolled = 0;
            }
            default ->
                Order.ofKey(key).ifPresent(chosen -> {
                    order = chosen;
                    scrolled = 0;
                });
        }
    }

    @Override
    public List<String> lines(int rows, int columns) {
        List<Line> lines = jobs.isEmpty()
                ? new ArrayList<>(List.of(new Line("asking the head...", false)))
                : only == null ? jobList(rows - 1) : fitted(only, rows - 1);
        while (lines.size() < rows - 1) {
            lines.add(new Line("", false));
        }
        lines.add(Math.max(1, rows - 1), new Line(only == null && !jobs.isEmpty() ? LIST_KEYS : KEYS, false));
        return lines.stream().limit(rows).map(line -> styled(line, columns)).toList();
    }

    /** Returns a frame that needs no terminal, and has no limit to its width. */
    String plain() {
        scrolled = 0;
        JobTables job = only;
        List<Line> lines = job == null ? jobList(jobs.size() + 3) : heading(job);
        if (job != null) {
            addTable(lines, job.rankCount() > 1 ? job.spread() : List.of());
            addRows(lines, job::nodes, 0, Math.min(job.nodeCount(), PLAIN_NODES), job.nodeCount(), "nodes");
            addRows(lines, job::ranks, 0, Math.min(job.rankCount(), PLAIN_RANKS), job.rankCount(), "ranks");
        }
        return lines.stream().map(line -> printable(line.text) + "\n").collect(Collectors.joining());
    }

    /** Says what has ended. */
    String ending() {
        return jobs.size() == 1
                ? "job " + jobs.getFirst().job() + " has ended\n"
                : jobs.isEmpty() ? "the job has ended\n" : "the jobs have ended\n";
    }

    private List<Line> fitted(JobTables job, int rows) {
        List<Line> lines = heading(job);
        List<String> spread = job.spread();
        // A table takes an empty line and a heading, and one more line if it is cut short.
        int forRanks = 2 + Math.min(job.rankCount(), FEWEST_RANK_ROWS + 1);
        if (job.rankCount() > 1 && lines.size() + 1 + spread.size() + forRanks <= rows) {
            addTable(lines, spread);
        }
        int left = rows - lines.size();
        if (onlyNodes) {
            addScrolled(lines, job::nodes, job.nodeCount(), "nodes", left);
            return lines;
        }
        int forNodes = Math.min(left - forRanks, Math.max(left * 2 / 5, left - 2 - job.rankCount()));
        if (forNodes >= 2 + Math.min(job.nodeCount(), 2)) {
            addRows(lines, job::nodes, 0, fitting(job.nodeCount(), forNodes), job.nodeCount(), "nodes");
        }
        addScrolled(lines, job::ranks, job.rankCount(), "ranks", rows - lines.size());
        return lines;
    }

    private static List<Line> heading(JobTables job) {
        List<Line> lines = new ArrayList<>();
        job.heading().forEach(text -> lines.add(new Line(text, false)));
        return lines;
    }

    private List<Line> jobList(int rows) {
        List<Line> lines = new ArrayList<>(List.of(new Line(JobTables.count(jobs.size(), "job"), false)));
        addScrolled(lines, this::jobRows, jobs.size(), "jobs", rows - 1);
        return lines;
    }

    private List<String> jobRows(Order wanted, int from, int count) {
        List<JobLoad> sorted = new ArrayList<>(jobs);
        // A batch has many that wait.
        sorted.sort(Comparator.comparing((JobLoad job) -> job.ranks().isEmpty())
                .thenComparingDouble(job -> wanted.measure()
                        .map(measure -> -measure.total(job.ranks()))
                        .orElse(0.0))
                .thenComparingLong(job -> -job.seconds())
                .thenComparing(JobLoad::job));
        Table table = new Table("JOB", "STATE", "TIME", "RANKS", "CPU", "MEMORY", "OUTPUT", "QUIET", "COMMAND")
                .alignRight(2, 7);
        for (JobLoad job : sorted.subList(from, from + count)) {
            long unreached = job.ranks().stream().filter(RankLoad::isOutOfReach).count();
            List<String> first = List.of(
                    job.job(),
                    job.state(),
                    job.command().isEmpty() ? "-" : ClockText.of(job.seconds()),
                    job.ranks().size() + (unreached == 0 ? "" : " (" + unreached + " silent)"));
            table.add(JobTables.cells(first, job.ranks(), printable(job.command())));
        }
        return JobTables.lines(table);
    }

    /** Returns how many rows of a table fit into that many lines. */
    private static int fitting(int total, int room) {
        return total <= room - 2 ? total : Math.max(0, room - 3);
    }

    private void addScrolled(List<Line> lines, Rows rows, int total, String noun, int room) {
        int count = fitting(total, room);
        page = Math.max(1, count);
        scrolled = Math.min(scrolled, total - count);
        addRows(lines, rows, scrolled, count, total, noun);
    }

    private void addRows(List<Line> lines, Rows rows, int from, int count, int total, String noun) {
        if (count > 0) {
            addTable(lines, rows.of(order, from, count));
            if (count < total) {
                String how = order == Order.ODD ? "the odd ones first" : "by " + order;
                lines.add(new Line(
                        "(" + (from + 1) + " to " + (from + count) + " of " + total + " " + noun
                                + (only == null ? "" : ", " + how) + ")",
                        false));
            }
        }
    }

    private static void addTable(List<Line> lines, List<String> table) {
        if (!table.isEmpty()) {
            lines.add(new Line("", false));
            lines.add(new Line(table.getFirst(), true));
            table.subList(1, table.size()).forEach(text -> lines.add(new Line(text, false)));
        }
    }

    private static String styled(Line line, int columns) {
        String text = printable(line.text);
        int length = text.codePointCount(0, text.length());
        String clipped = text.substring(0, text.offsetByCodePoints(0, Math.min(length, columns)));
        return line.isHeading ? HEADING + clipped + " ".repeat(Math.max(0, columns - length)) + PLAIN : clipped;
    }

    private static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }
}
