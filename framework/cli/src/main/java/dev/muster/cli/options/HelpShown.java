package dev.muster.cli.options;

/** Ends a command that was only asked for its help or version. */
public final class HelpShown extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final int status;

    public HelpShown(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}
