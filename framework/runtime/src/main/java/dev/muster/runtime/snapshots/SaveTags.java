package dev.muster.runtime.snapshots;

/** The messages of one launch about saves. */
final class SaveTags {
    static final int HEAD = 0;

    // To the head.
    static final String PREPARED = "saves.prepared";
    static final String SAVED = "saves.saved";
    static final String STORED = "saves.stored";
    static final String GIVEN_UP = "saves.given-up";
    static final String WARNING = "saves.warning";
    static final String EXITED = "saves.exited";
    static final String READY = "saves.ready";

    // To the daemons.
    static final String WHO_IS_READY = "saves.who-is-ready";
    static final String SAVE_NOW = "saves.save-now";
    static final String DROP = "saves.drop";

    private SaveTags() {}
}
