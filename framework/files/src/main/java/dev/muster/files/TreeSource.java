package dev.muster.files;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** The entries of a tree to send, each folder before its content. It is called off the loop. {@link TreeWalk} is one. */
@ConsumerType
public interface TreeSource {
    /** Returns null at the end. What it throws fails the transfer. */
    @Nullable
    TreeEntry next() throws IOException;

    /** Gets the CRC-32C of the newest entry's content, before the last of it is sent. */
    default void wasRead(int checksum) throws IOException {}
}
