package dev.muster.snapshots.objects;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The objects below one URL. Keys are relative to it, and hold only lower-case letters, digits, {@code -} and {@code /}. No
 * key is the folder of another. An object has at most {@link #MAX_BYTES}.
 *
 * <p>The methods may block, within a time limit of their own, and several threads call them at once. A write is all or
 * nothing, and once it has returned, every node reads and lists it. An {@link IOException}'s message is shown to the user,
 * so it must hold no secret.
 */
@ConsumerType
public interface ObjectStore extends Closeable {
    int MAX_BYTES = 8 << 20;

    /** Writes an object, in place of any that has the key. */
    void put(String key, byte[] content) throws IOException;

    /**
     * Writes an object unless one has the key, and returns whether it did. Of two callers at once only one succeeds. Commits
     * and the lock against a second job rest on this.
     */
    boolean putIfAbsent(String key, byte[] content) throws IOException;

    /** Returns nothing only if the service says that there is no such object, which makes its snapshot a damaged one. */
    Optional<byte[]> get(String key) throws IOException;

    /** Returns the keys that start with the prefix, at any depth and in any order. The prefix ends with {@code /}. */
    List<String> list(String prefix) throws IOException;

    /** Removes an object. It is no error if there is none. */
    void delete(String key) throws IOException;

    /** Frees the client. Calls for a launch that has ended may still be under way, and may fail. */
    @Override
    default void close() throws IOException {}
}
