package dev.muster.runtime;

import dev.muster.core.Scratch;

/** A node's facility for files that go with one launch, while the process lives on. */
public interface LaunchScratch {
    /** {@code removeAll} may return before the files are gone. */
    record Part(Scratch files, Runnable removeAll) {}

    Part open();
}
