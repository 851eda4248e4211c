package dev.muster.runtime.job;

/** The life cycle of a job, as the head sees it. */
enum JobState {
    /** Daemons are being started, and ranks mapped. */
    PREPARING,
    RUNNING,
    /** The ranks are being ended and mapped again, for a restart. */
    RECOVERING,
    /** What is left of the ranks is being ended. */
    ENDING,
    /** Their last output is on its way. */
    DRAINING,
    /** The sinks are being flushed, and the daemons sent home. */
    CLOSING,
    /** The summary is being printed. */
    REPORTING,
    DONE;

    enum Event {
        LAUNCHED,
        ABORTED,
        RESTART_WANTED,
        RANKS_EXITED,
        RANKS_GONE,
        OUTPUT_ARRIVED,
        /** Nobody takes the output, and the user has asked for an end. */
        OUTPUT_STUCK,
        CLOSED,
        REPORTED
    }

    /** An event that is not listed for a state changes nothing. */
    JobState after(Event event) {
        return switch (this) {
            case PREPARING -> event == Event.LAUNCHED ? RUNNING : event == Event.ABORTED ? CLOSING : this;
            case RUNNING ->
                event == Event.RANKS_EXITED || event == Event.ABORTED
                        ? ENDING
                        : event == Event.RESTART_WANTED ? RECOVERING : this;
            case RECOVERING -> event == Event.LAUNCHED ? RUNNING : event == Event.ABORTED ? ENDING : this;
            case ENDING -> event == Event.RANKS_GONE ? DRAINING : this;
            case DRAINING -> event == Event.OUTPUT_ARRIVED || event == Event.OUTPUT_STUCK ? CLOSING : this;
            case CLOSING -> event == Event.CLOSED ? REPORTING : this;
            case REPORTING -> event == Event.REPORTED || event == Event.OUTPUT_STUCK ? DONE : this;
            case DONE -> this;
        };
    }

    /** Whether ranks may be alive. */
    boolean hasRanks() {
        return this == RUNNING || this == RECOVERING || this == ENDING;
    }

    /** Whether ranks may still be started. */
    boolean mayLaunch() {
        return this == PREPARING || this == RUNNING || this == RECOVERING;
    }
}
