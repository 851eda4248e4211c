package dev.muster.core;

import static java.util.Objects.requireNonNull;

/** Something that Muster will not or cannot do. The user sees the message alone, and exit status 125. */
public final class Refusal extends RuntimeException {
    public static final int EXIT_STATUS = 125;

    private static final long serialVersionUID = 1L;

    /**
     * Makes the message from two parts, each on lines of its own.
     *
     * @param problem what is wrong, with the user's values
     * @param remedy what to do about it
     */
    public Refusal(String problem, String remedy) {
        super(problem + "\n" + remedy);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
