package dev.muster.cli.text;

import java.util.ArrayList;
import java.util.List;

/** Text in columns. */
public final class Table {
    private final List<String[]> rows = new ArrayList<>();
    private final int[] widths;

    public Table(String... headings) {
        widths = new int[headings.length];
        add(headings);
    }

    public void add(String... cells) {
        rows.add(cells);
        for (int column = 0; column < cells.length; column++) {
            widths[column] = Math.max(widths[column], cells[column].length());
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (String[] row : rows) {
            for (int column = 0; column < row.length - 1; column++) {
                text.append(row[column]).repeat(' ', widths[column] + 2 - row[column].length());
            }
            text.append(row[row.length - 1]).append('\n');
        }
        return text.toString();
    }
}
