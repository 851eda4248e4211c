package dev.muster.grpcomm.schedule;

/**
 * Which of its contributions a daemon sends in a {@link Step}. It holds them in the order in which it got them, its own
 * first, and the receiver appends them to those that it holds. Sender and receiver must name the same payload.
 */
public enum Payload {
    /** All that it holds. */
    ALL,

    /** Those of the last message that it took in, or its own before any. */
    LATEST,

    /**
     * All that it holds, and its mark. The mark is a place among the contributions, at first before them all. The
     * receiver's mark moves to the same place in what it appends.
     */
    ALL_AND_MARK,

    /** Those before its mark. */
    UP_TO_MARK
}
