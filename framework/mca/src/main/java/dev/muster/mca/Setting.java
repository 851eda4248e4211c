package dev.muster.mca;

import dev.muster.core.Refusal;

/**
 * A value that somebody gave to a name.
 *
 * @param source where, to follow "from"
 * @param fromFile such a value gives way to the MPI library's own variable
 */
public record Setting(String name, String text, String source, boolean fromFile) {
    public static final String COMMAND_LINE = "the command line";

    /** What the source of a locked setting starts with. */
    private static final String LOCKED = "locked by the site: ";

    /** Returns this setting as one that the site has locked. */
    public Setting locked() {
        return new Setting(name, text, LOCKED + source, true);
    }

    public boolean isLocked() {
        return source.startsWith(LOCKED);
    }

    /** Refuses an attempt to give this locked setting another value. */
    public Refusal overriddenBy(String attempt) {
        return new Refusal(
                "this site has locked " + name + " at '" + text + "', so it cannot be " + attempt,
                "Take that out, or ask whoever keeps " + source.replace(LOCKED, "") + ".");
    }

    /** Whether the parameter's text keeps the bytes of a file's name, as {@code FileNames} has them. */
    public static boolean namesFile(String parameter) {
        return parameter.endsWith("_hostfile");
    }
}
