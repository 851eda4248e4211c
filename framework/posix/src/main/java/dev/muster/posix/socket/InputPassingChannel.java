package dev.muster.posix.socket;

import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/** A blocking connection to a socket file, whose first byte takes this process's standard input along. NIO cannot do that. */
public final class InputPassingChannel implements ByteChannel {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int SHUT_RDWR = 2;

    private final int socket;
    private final long arrived = new Memory().allocate(BUFFER_BYTES);
    private final long leaving = new Memory().allocate(BUFFER_BYTES);
    private boolean inputPassed;
    private volatile boolean open = true;

    /** Throws {@link Errno} if nobody listens there. */
    public InputPassingChannel(String path) {
        socket = Sockets.connectToPath(path);
    }

    public int peerUser() {
        return Sockets.peerUser(socket);
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        int count = checked(Libc.READ.attempt(socket, arrived, Math.min(target.remaining(), BUFFER_BYTES)));
        target.put(Native.at(arrived, count));
        return count == 0 ? -1 : count;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        int count = 0;
        if (!inputPassed) {
            inputPassed = true;
            // If the kernel will not pass it, the bytes go without.
            count = PassedDescriptors.send(socket, source.get(source.position()), 0);
        }
        if (count <= 0) {
            int length = Math.min(source.remaining(), BUFFER_BYTES);
            Native.at(leaving, length).put(0, source, source.position(), length);
            count = checked(Libc.WRITE.attempt(socket, leaving, length));
        }
        source.position(source.position() + count);
        return count;
    }

    private static int checked(int result) throws IOException {
        if (result < 0) {
            throw new IOException(Errno.describe(-result));
        }
        return result;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    /** The descriptor stays taken, since another thread may be about to write to it. */
    @Override
    public void close() {
        open = false;
        Libc.SHUTDOWN.call(socket, SHUT_RDWR);
    }
}
