package dev.muster.server.preload;

import dev.muster.core.Bytes;
import java.nio.file.Path;

/**
 * A file, folder or link to send.
 *
 * @param name its path in the folder where it lands
 */
record Item(Kind kind, Path source, Bytes name, int mode, long size, long modifiedMs) {
    enum Kind {
        FILE,
        /** A file that the job will execute. */
        PROGRAM,
        FOLDER,
        LINK
    }
}
