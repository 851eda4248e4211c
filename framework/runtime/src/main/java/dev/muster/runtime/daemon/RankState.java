package dev.muster.runtime.daemon;

/** The life cycle of a rank, as its daemon sees it. */
enum RankState {
    STARTING,
    RUNNING,
    /** Muster has begun to end it, so however it exits is no failure. */
    ENDING,
    EXITED,
    FAILED,
    ENDED;

    enum Event {
        STARTED,
        NOT_STARTED,
        TOLD_TO_END,
        EXITED_WELL,
        EXITED_BADLY
    }

    /** An event that is not listed for a state changes nothing. */
    RankState after(Event event) {
        return switch (this) {
            case STARTING ->
                switch (event) {
                    case STARTED -> RUNNING;
                    case NOT_STARTED -> FAILED;
                    case TOLD_TO_END -> ENDING;
                    default -> this;
                };
            case RUNNING ->
                switch (event) {
                    case EXITED_WELL -> EXITED;
                    case EXITED_BADLY -> FAILED;
                    case TOLD_TO_END -> ENDING;
                    default -> this;
                };
            case ENDING -> event == Event.STARTED || event == Event.TOLD_TO_END ? this : ENDED;
            case EXITED, FAILED, ENDED -> this;
        };
    }
}
