package dev.muster.runtime.stall;

import dev.muster.core.Bytes;
import java.time.Duration;
import java.util.Optional;

/** The facility by which a daemon sees that a file has changed. Calls may block, and any thread may make them. */
public interface FileStamps {
    /**
     * A file at one moment.
     *
     * @param version differs once the file has been touched, written or replaced
     * @param age how long ago that was by the file's own time, which another host's clock may have set
     */
    record Stamp(String version, Duration age) {}

    /** Follows links. It is empty if nothing can be seen at the absolute path. */
    Optional<Stamp> of(Bytes path);
}
