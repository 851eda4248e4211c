package dev.muster.client;

/** A call needs a rank that has closed or died. Calls that do not need it still work. */
public final class RankGoneException extends MusterException {
    private static final long serialVersionUID = 1L;

    private final int rank;
    private final boolean closed;

    RankGoneException(String message, int rank, boolean closed) {
        super(message);
        this.rank = rank;
        this.closed = closed;
    }

    public int rank() {
        return rank;
    }

    /** Whether it left by {@link Job#close}, so that all that it sent has arrived. If not, it died or is cut off. */
    public boolean hasClosed() {
        return closed;
    }

    @Override
    MusterException forThisThread() {
        return new RankGoneException(String.valueOf(getMessage()), rank, closed);
    }
}
