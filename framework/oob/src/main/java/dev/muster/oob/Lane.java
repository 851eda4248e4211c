package dev.muster.oob;

/** Frames keep their order within a lane. A waiting control frame goes before any waiting bulk frame. */
public enum Lane {
    CONTROL,
    /** For streams. Their senders hold credits, which is what bounds this queue. */
    BULK
}
