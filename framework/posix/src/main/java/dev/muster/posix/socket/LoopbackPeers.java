package dev.muster.posix.socket;

import dev.muster.core.Bytes;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.io.EpollLoop;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalInt;

/** Asks the kernel, through sock_diag(7), whose socket the other end of a TCP connection on this machine is. */
final class LoopbackPeers {
    private static final int AF_INET = 2;
    private static final int AF_NETLINK = 16;
    private static final int SOCK_DGRAM = 2;
    private static final int NETLINK_SOCK_DIAG = 4;
    private static final int IPPROTO_TCP = 6;
    private static final short SOCK_DIAG_BY_FAMILY = 20;
    private static final short NLM_F_REQUEST = 1;
    private static final int TCP_LISTEN = 10;

    private static final int ADDRESS_BYTES = 16;
    private static final int REQUEST_BYTES = 72;
    private static final int MAX_REPLY_BYTES = 1024;
    private static final int TYPE_OFFSET = 4;
    private static final int STATE_OFFSET = 17;
    private static final int USER_OFFSET = 80;
    private static final int INODE_OFFSET = 84;

    private LoopbackPeers() {}

    /**
     * Returns nothing if no process holds the other end, whose user the kernel would then give as root.
     *
     * @throws Errno if the kernel cannot be asked
     */
    static OptionalInt user(int connection) {
        try (Memory memory = new Memory()) {
            long peer = memory.allocate(ADDRESS_BYTES);
            long own = memory.allocate(ADDRESS_BYTES);
            if (Libc.GETPEERNAME.attempt(connection, peer, memory.integer(ADDRESS_BYTES)) < 0) {
                return OptionalInt.empty();
            }
            Libc.GETSOCKNAME.require(connection, own, memory.integer(ADDRESS_BYTES));
            ByteBuffer reply = ask(memory, request(Native.read(peer, ADDRESS_BYTES), Native.read(own, ADDRESS_BYTES)));
            // Where there is no such connection, the kernel answers with a socket that listens on the peer's port.
            boolean held = reply.limit() >= INODE_OFFSET + Integer.BYTES
                    && reply.getShort(TYPE_OFFSET) == SOCK_DIAG_BY_FAMILY
                    && reply.get(STATE_OFFSET) != TCP_LISTEN
                    && reply.getInt(INODE_OFFSET) != 0;
            return held ? OptionalInt.of(reply.getInt(USER_OFFSET)) : OptionalInt.empty();
        }
    }

    /** Returns whether the kernel answers at all, which it shows with a connection to itself. */
    static boolean canTell() {
        int listener = Sockets.listenOnLoopback();
        try {
            int client = Sockets.connectToLoopback(Sockets.port(listener));
            int server = Descriptors.await(listener, EpollLoop.READABLE, 1000) ? Sockets.accept(listener) : -1;
            try {
                return server >= 0 && user(server).isPresent();
            } finally {
                Descriptors.close(client);
                if (server >= 0) {
                    Descriptors.close(server);
                }
            }
        } finally {
            Descriptors.close(listener);
        }
    }

    /** An nlmsghdr and an inet_diag_req_v2, from two sockaddr_in. */
    private static Bytes request(Bytes source, Bytes destination) {
        ByteBuffer out = ByteBuffer.allocate(REQUEST_BYTES).order(ByteOrder.nativeOrder());
        out.putInt(REQUEST_BYTES)
                .putShort(SOCK_DIAG_BY_FAMILY)
                .putShort(NLM_F_REQUEST)
                .putLong(0);
        int anyState = -1;
        out.put((byte) AF_INET).put((byte) IPPROTO_TCP).putShort((short) 0).putInt(anyState);
        out.put(source.slice(2, 4).toArray()).put(destination.slice(2, 4).toArray());
        out.put(source.slice(4, 8).toArray()).put(new byte[12]);
        out.put(destination.slice(4, 8).toArray()).put(new byte[12]);
        long noCookie = -1;
        return Bytes.wrap(out.putInt(0).putLong(noCookie).array());
    }

    /** The kernel has queued its reply when the write returns. */
    private static ByteBuffer ask(Memory memory, Bytes request) {
        int kernel = Libc.SOCKET.require(
                AF_NETLINK, SOCK_DGRAM | Descriptors.CLOEXEC | Descriptors.NONBLOCK, NETLINK_SOCK_DIAG);
        try {
            Libc.WRITE.require(kernel, memory.string(request), request.length());
            long reply = memory.allocate(MAX_REPLY_BYTES);
            int length = Libc.READ.require(kernel, reply, MAX_REPLY_BYTES);
            return ByteBuffer.wrap(Native.read(reply, length).toArray()).order(ByteOrder.nativeOrder());
        } finally {
            Descriptors.close(kernel);
        }
    }
}
