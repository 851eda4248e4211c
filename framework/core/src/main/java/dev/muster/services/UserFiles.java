package dev.muster.services;

import dev.muster.core.Bytes;
import java.io.Closeable;
import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Writes files for a job's user on the head, with the umask of the command that submitted the job. Names need not be text.
 * Calls may block, and any thread may make them. An exception's message is the system's own, without the file's name.
 */
@ProviderType
public interface UserFiles {
    /** How many files a component may keep open at once. */
    int MAX_OPEN = 32;

    /** Makes the file empty, and any folders that it lacks, and opens it. */
    OpenFile create(Bytes path) throws IOException;

    /** Like {@link #create}, but keeps what the file holds. */
    OpenFile append(Bytes path) throws IOException;

    /** A file that is written at its end. A full disk may show only when it is closed. */
    @ProviderType
    interface OpenFile extends Closeable {
        void write(Bytes data) throws IOException;
    }
}
