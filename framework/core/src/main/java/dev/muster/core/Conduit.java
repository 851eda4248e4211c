package dev.muster.core;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A stream of bytes to and from another process, such as a pipe or a socket, used on the loop. */
@ProviderType
public interface Conduit {
    /** Calls the reader again and again while {@link #read} has bytes or the end to give. Null stops the calls. */
    void onReadable(@Nullable Runnable reader);

    /** Returns the bytes at hand, which may be none, or null once the stream has ended. */
    @Nullable
    Bytes read();

    /** Queues the bytes. Those that the other side no longer takes are dropped. */
    void write(Bytes data);

    /** Calls back later, once all that was queued so far has been taken or dropped. Writers pace themselves by it. */
    void whenWritten(Runnable callback);

    /** Lets the other side see the end of the stream, after all that is queued. */
    void closeOutput();

    /** Drops what is queued and frees the stream. No callback follows. */
    void close();
}
