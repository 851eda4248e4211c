package dev.muster.core;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;

/** A setting that users give as {@code --mca NAME VALUE}. Validation and {@code muster info} both come from it. */
public final class Parameter<T> {
    private static final long MAX_SECONDS = 1_000_000_000;

    private final String name;
    private final String defaultText;
    private final String accepts;
    private final String help;
    private final Function<String, T> parser;

    private Parameter(String name, String defaultText, String accepts, String help, Function<String, T> parser) {
        this.name = name;
        this.defaultText = defaultText;
        this.accepts = accepts;
        this.help = help;
        this.parser = parser;
    }

    /**
     * A parameter of any type.
     *
     * @param accepts the values that it takes, to follow "must be"
     * @param parser throws {@link IllegalArgumentException} on any other
     */
    public static <T> Parameter<T> of(
            String name, String defaultText, String accepts, String help, Function<String, T> parser) {
        return new Parameter<>(name, defaultText, accepts, help, parser);
    }

    public static Parameter<String> text(String name, String defaultText, String help) {
        return of(name, defaultText, "text", help, text -> text);
    }

    public static Parameter<Integer> integer(String name, int defaultValue, int min, int max, String help) {
        return of(name, Integer.toString(defaultValue), "a whole number from " + min + " to " + max, help, text -> {
            int value = Integer.parseInt(text.strip());
            if (value < min || value > max) {
                throw new IllegalArgumentException(text);
            }
            return value;
        });
    }

    public static Parameter<Boolean> flag(String name, boolean defaultValue, String help) {
        return of(
                name,
                Boolean.toString(defaultValue),
                "true or false (or 1, 0, yes, no, on, off)",
                help,
                text -> switch (text.strip().toLowerCase(Locale.ROOT)) {
                    case "1", "true", "yes", "on" -> true;
                    case "0", "false", "no", "off" -> false;
                    default -> throw new IllegalArgumentException(text);
                });
    }

    /** A span of time in seconds, which may have a fraction. */
    public static Parameter<Duration> seconds(String name, int defaultSeconds, String help) {
        return of(
                name, Integer.toString(defaultSeconds), "a number of seconds from 0 to " + MAX_SECONDS, help, text -> {
                    double seconds = Double.parseDouble(text);
                    // Java would also take "NaN", and "1d", which a user means as a day.
                    if (seconds < 0
                            || seconds > MAX_SECONDS
                            || Character.isLetter(
                                    text.strip().charAt(text.strip().length() - 1))) {
                        throw new IllegalArgumentException(text);
                    }
                    // Zero often means "no limit", so a short span must not be rounded down to it.
                    return Duration.ofMillis(Math.max(Math.round(seconds * 1000), seconds > 0 ? 1 : 0));
                });
    }

    public String name() {
        return name;
    }

    public String defaultText() {
        return defaultText;
    }

    public String accepts() {
        return accepts;
    }

    public String help() {
        return help;
    }

    /**
     * Returns the value that the text stands for, or refuses it.
     *
     * @param source where the text came from, to follow "from"
     */
    public T parse(String text, String source) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new Refusal(name + " cannot be '" + text + "' (from " + source + ")", "It must be " + accepts + ".");
        }
    }
}
