package dev.muster.mca;

/**
 * A value that somebody gave to a name.
 *
 * @param source where, to follow "from"
 * @param fromFile such a value gives way to the MPI library's own variable
 */
public record Setting(String name, String text, String source, boolean fromFile) {
    public static final String COMMAND_LINE = "the command line";
}
