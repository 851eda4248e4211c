package dev.muster.posix.socket;

import dev.muster.core.Bytes;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.Arrays;

/** Stream sockets that stay on this machine. */
public final class Sockets {
    private static final short AF_UNIX = 1;
    private static final short AF_INET = 2;
    private static final int SOCK_STREAM = 1;
    private static final int SOL_SOCKET = 1;
    private static final int SO_PEERCRED = 17;
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_NODELAY = 1;
    private static final int BACKLOG = 65_535;

    private Sockets() {}

    /** Listens on a free port of 127.0.0.1. */
    public static int listenOnLoopback() {
        return listening(open(AF_INET, Libc.BIND, loopback(0)));
    }

    public static int connectToLoopback(int port) {
        return open(AF_INET, Libc.CONNECT, loopback(port));
    }

    /** Listens on a name in the abstract namespace, which goes with the process. */
    public static int listenOnName(String name) {
        return listening(open(AF_UNIX, Libc.BIND, abstractName(name)));
    }

    /** Listens on a new socket file, whose path must be shorter than 108 bytes. */
    public static int listenOnPath(String path) {
        return listening(open(AF_UNIX, Libc.BIND, pathName(path)));
    }

    public static int connectToPath(String path) {
        return open(AF_UNIX, Libc.CONNECT, pathName(path));
    }

    public static int connectToName(String name) {
        return open(AF_UNIX, Libc.CONNECT, abstractName(name));
    }

    /** Returns a waiting connection, or the negated {@code errno}. */
    public static int accept(int listener) {
        return Libc.ACCEPT4.attempt(listener, 0, 0, Descriptors.CLOEXEC);
    }

    public static int port(int socket) {
        try (Memory memory = new Memory()) {
            long address = memory.allocate(16);
            Libc.GETSOCKNAME.require(socket, address, memory.integer(16));
            return Short.toUnsignedInt(Native.read(address, 4).asBuffer().getShort(2));
        }
    }

    /** The user who runs the other end of a Unix socket. */
    public static int peerUser(int socket) {
        return peerCredential(socket, 4);
    }

    /** The id of the process at the other end, or 0 if it is in another namespace. */
    public static int peerProcess(int socket) {
        return peerCredential(socket, 0);
    }

    private static int peerCredential(int socket, int offset) {
        try (Memory memory = new Memory()) {
            long credentials = memory.allocate(12);
            Libc.GETSOCKOPT.require(socket, SOL_SOCKET, SO_PEERCRED, credentials, memory.integer(12));
            return Native.intAt(credentials + offset);
        }
    }

    public static void sendWithoutDelay(int socket) {
        try (Memory memory = new Memory()) {
            Libc.SETSOCKOPT.require(socket, IPPROTO_TCP, TCP_NODELAY, memory.integer(1), 4);
        }
    }

    private static int open(short family, Libc bindOrConnect, Bytes address) {
        int socket = Libc.SOCKET.require(family, SOCK_STREAM | Descriptors.CLOEXEC, 0);
        try (Memory memory = new Memory()) {
            bindOrConnect.require(socket, memory.string(address), address.length());
            return socket;
        } catch (Errno e) {
            Descriptors.close(socket);
            throw e;
        }
    }

    private static int listening(int socket) {
        Libc.LISTEN.require(socket, BACKLOG);
        Descriptors.stopBlocking(socket);
        return socket;
    }

    private static Bytes loopback(int port) {
        byte[] address = {AF_INET, 0, (byte) (port >> 8), (byte) port, 127, 0, 0, 1};
        return Bytes.wrap(Arrays.copyOf(address, 16));
    }

    private static Bytes pathName(String path) {
        return Bytes.wrap(new byte[] {AF_UNIX, 0}).concat(Bytes.utf8(path));
    }

    private static Bytes abstractName(String name) {
        return Bytes.wrap(new byte[] {AF_UNIX, 0, 0}).concat(Bytes.utf8(name));
    }
}
