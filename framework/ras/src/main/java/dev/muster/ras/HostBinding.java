package dev.muster.ras;

import dev.muster.core.Refusal;
import java.util.Locale;
import java.util.regex.Pattern;

/** Turns the {@code binding=} of Hydra's and Intel's host files into a value of {@code --bind-to}. */
final class HostBinding {
    private static final String CPUS = "\\d{1,5}(?:[+-]\\d{1,5})*+";
    private static final Pattern LIST = Pattern.compile("(?:user|map):" + CPUS + "(?:," + CPUS + ")*+");
    private static final Pattern PARTS = Pattern.compile("(?:hwthread|core|socket|numa)(?::[1-9]\\d{0,4})?");

    /** Both launchers start again with the first CPUs when a host has more ranks. */
    private static final String WRAPPING = ":overload-allowed";

    private HostBinding() {}

    /** Takes Intel's {@code map=} and {@code domain=} with a colon for the equals sign. Or refuses. */
    static String parse(String text) {
        String value = text.toLowerCase(Locale.ROOT);
        if (value.equals("none")) {
            return value;
        }
        if (value.equals("rr")) {
            return value + WRAPPING;
        }
        if (LIST.matcher(value).matches()) {
            return "user" + value.substring(value.indexOf(':')) + WRAPPING;
        }
        String parts = value.replaceFirst("^domain:", "");
        if (PARTS.matcher(parts).matches()) {
            return parts + ":across=" + parts.replaceFirst("(.*):(.*)", "$2x$1") + WRAPPING;
        }
        throw new Refusal(
                "'" + text + "' is not a binding that Muster can give a host",
                "Give none, rr, hwthread, core, socket or numa, or each rank's CPUs as in user:1,0 or map=1,0.");
    }
}
