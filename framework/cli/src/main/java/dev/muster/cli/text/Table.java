package dev.muster.cli.text;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Text in columns. */
public final class Table {
    private final List<String[]> rows = new ArrayList<>();
    private final int[] widths;
    private final BitSet toTheRight = new BitSet();

    public Table(String... headings) {
        widths = new int[headings.length];
        add(headings);
    }

    /** For columns of numbers, from the first to the last that is named. */
    public Table alignRight(int first, int last) {
        toTheRight.set(first, last + 1);
        return this;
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
                int spare = widths[column] - row[column].length();
                int before = toTheRight.get(column) ? spare : 0;
                text.repeat(' ', before).append(row[column]).repeat(' ', spare - before + 2);
            }
            text.append(row[row.length - 1]).append('\n');
        }
        return text.toString();
    }
}
