package dev.muster.itests.bench;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints Markdown tables, row by row as the figures come. */
final class Table {
    private static final String CONTESTS = """
            | work | what | median ms | Muster's ratio to it | target | result | local CPU ms | peak MB | good runs | hung | failed |
            | --- | --- | --: | --: | --- | --- | --: | --: | --: | --: | --: |""";

    private final Consumer<String> out;
    private String heading = "";

    Table(Consumer<String> out) {
        this.out = out;
    }

    void add(Contest contest) {
        Contender muster = contest.muster();
        for (Contender each : contest.contenders()) {
            boolean first = each.equals(muster);
            String ratioFormat = contest.peer().equals(Optional.of(each)) ? "**%.2f**" : "%.2f";
            row(
                    CONTESTS,
                    first ? contest.title() : "",
                    each.name,
                    figure(each.timed.loop().isPresent() ? "%,.1f" : "%,.0f", each.medianMs()),
                    first ? "" : figure(ratioFormat, muster.medianMs() / each.medianMs()),
                    first ? contest.target().text() : "",
                    first ? contest.verdict() : each.isDropped() ? "dropped" : "",
                    figure("%,.0f", each.medianCpuMs()),
                    figure("%,.0f", each.peakMb()),
                    each.good(),
                    each.hung(),
                    each.wrong());
        }
        if (muster.timed.reportedMs().isPresent()) {
            addWholeRuns(contest);
        }
    }

    /** Where only a part of each run counts, these rows show what was spent outside it. */
    private void addWholeRuns(Contest contest) {
        Contender muster = contest.muster();
        for (Contender each : contest.contenders()) {
            boolean first = each.equals(muster);
            row(
                    CONTESTS,
                    first ? "the same runs, from start to end" : "",
                    each.name,
                    figure("%,.0f", each.medianWholeMs()),
                    first ? "" : figure("%.2f", muster.medianWholeMs() / each.medianWholeMs()),
                    "",
                    "",
                    "",
                    "",
                    "",
                    "",
                    "");
        }
    }

    /** Starts a new table if the heading is not the last row's. */
    void row(String heading, Object... cells) {
        if (!heading.equals(this.heading)) {
            end();
            out.accept(heading);
            this.heading = heading;
        }
        out.accept(Stream.of(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |")));
    }

    void end() {
        heading = "";
        out.accept("");
    }

    static String figure(String format, double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, format, value);
    }

    static String verdict(boolean met) {
        return met ? "met" : "missed";
    }
}
