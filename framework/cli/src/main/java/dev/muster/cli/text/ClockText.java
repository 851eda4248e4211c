package dev.muster.cli.text;

import java.util.Locale;

/** A span of time as hours, minutes and seconds. */
public final class ClockText {
    private ClockText() {}

    public static String of(long seconds) {
        return String.format(Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
}
