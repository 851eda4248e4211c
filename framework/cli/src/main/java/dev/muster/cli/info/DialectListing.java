package dev.muster.cli.info;

import dev.muster.dialect.Dialect;
import dev.muster.dialect.Rule;
import dev.muster.mca.ComponentInfo;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;

/** What {@code muster info dialect NAME} shows of a dialect beside its parameters. */
record DialectListing(String launcher, List<String> commands, List<Row> rows) {
    private static final int TEXT_COLUMN = 36;

    /**
     * One rule.
     *
     * @param values as a usage line has them, with brackets round one that may be left out
     * @param onlyInDialect whether it has its meaning only when the dialect is chosen
     */
    record Row(
            boolean isOption,
            List<String> names,
            List<String> values,
            String treatment,
            String text,
            boolean onlyInDialect) {}

    static DialectListing of(ComponentInfo component, Dialect dialect) {
        return new DialectListing(
                dialect.launcher(),
                List.copyOf(new TreeSet<>(dialect.commands().keySet())),
                dialect.rules().stream().map(rule -> row(component, rule)).toList());
    }

    private static Row row(ComponentInfo component, Rule rule) {
        return new Row(
                rule.isOption(),
                rule.names(),
                rule.valueNames().stream()
                        .map(name -> rule.optionalValue().isPresent() ? "[" + name + "]" : name)
                        .toList(),
                rule.treatment().name().toLowerCase(Locale.ROOT),
                rule.text(),
                rule.isOnlyInDialect()
                        || (!rule.isOption() && rule.names().stream().noneMatch(component::watches)));
    }

    String text() {
        return "\nIt takes the command line of " + launcher + ". A * marks what counts only when it is chosen.\n"
                + section("options", true) + section("variables", false);
    }

    private String section(String heading, boolean ofOptions) {
        StringBuilder text = new StringBuilder();
        for (Row row : rows) {
            if (row.isOption == ofOptions) {
                String form = ("  " + String.join(", ", row.names) + (ofOptions ? " " : "=")
                                + String.join(" ", row.values))
                        .stripTrailing();
                text.append(form)
                        .repeat(' ', Math.max(2, TEXT_COLUMN - form.length()))
                        .append(row.treatment)
                        .append(row.onlyInDialect ? "*: " : ": ")
                        .append(row.text)
                        .append('\n');
            }
        }
        return text.isEmpty() ? "" : "\n" + heading + "\n" + text;
    }
}
