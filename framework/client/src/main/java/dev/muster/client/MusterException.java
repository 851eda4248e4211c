package dev.muster.client;

import org.jspecify.annotations.Nullable;

/** The job cannot do what was asked: a rank or the daemon is gone, or this rank has closed. */
public class MusterException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MusterException(String message) {
        super(message);
    }

    MusterException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** One failure reaches many calls, and each should show its own stack. */
    MusterException forThisThread() {
        return new MusterException(String.valueOf(getMessage()), getCause());
    }
}
