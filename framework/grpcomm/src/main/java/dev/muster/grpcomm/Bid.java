package dev.muster.grpcomm;

/** A component's answer to {@link Grpcomm#bid}. */
public enum Bid {
    /** It serves this operation. The components after it are not asked. */
    TAKE,

    /** It leaves this operation to the others. If none takes it, the first component serves. */
    PASS,

    /**
     * It has no part in the choice, and says so of every operation. It serves all of them if it is the first component,
     * and else none.
     */
    ABSTAIN
}
