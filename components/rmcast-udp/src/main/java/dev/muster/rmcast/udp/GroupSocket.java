package dev.muster.rmcast.udp;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.rmcast.Rmcast;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The real network: one socket that sends without waiting, and one that a thread reads. */
final class GroupSocket implements Medium {
    /** The kernel grants at most net.core.rmem_max. */
    private static final int RECEIVE_BUFFER_BYTES = 4 << 20;
    /** Datagrams that may wait for the loop. Behind them the kernel's buffer fills, and then drops. */
    private static final int BACKLOG = 256;

    private final Node node;
    private final List<DatagramChannel> sockets = new ArrayList<>();
    private @Nullable DatagramChannel out;
    private @Nullable InetSocketAddress target;
    private @Nullable Thread reader;
    private String place = "";
    private volatile String trouble = "";

    GroupSocket(Node node) {
        this.node = node;
    }

    @Override
    public void join(Inet4Address group, Consumer<Bytes> receiver) {
        InetSocketAddress address = new InetSocketAddress(group, node.get(UdpRmcast.PORT));
        place = group.getHostAddress() + ":" + address.getPort();
        try {
            NetworkInterface device = device(address);
            place += " on " + device.getName();
            DatagramChannel in = socket().setOption(StandardSocketOptions.SO_REUSEADDR, true)
                    .setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
                    // Bound to the group, it gets neither unicast nor the other groups that this host has joined.
                    .bind(address);
            in.join(group, device);
            DatagramChannel sending = socket().setOption(StandardSocketOptions.IP_MULTICAST_IF, device)
                    .setOption(StandardSocketOptions.IP_MULTICAST_TTL, node.get(UdpRmcast.TTL))
                    .setOption(StandardSocketOptions.IP_MULTICAST_LOOP, true);
            sending.configureBlocking(false);
            out = sending;
            target = address;
            int size = node.get(UdpRmcast.DATAGRAM);
            reader = Thread.ofPlatform().daemon().name("muster-rmcast").start(() -> read(in, size, receiver));
            node.log(Rmcast.FRAMEWORK).info("joined {}", place);
        } catch (IOException e) {
            close();
            throw new Refusal(
                    node.hostName() + " cannot join the multicast group " + place + ": " + e.getMessage(),
                    "Use --mca rmcast tree, which needs no multicast. Or set " + UdpRmcast.INTERFACE.name() + " or "
                            + UdpRmcast.PORT.name() + ".");
        }
    }

    @Override
    public void send(Bytes datagram) {
        try {
            requireNonNull(out).send(datagram.asBuffer(), target);
        } catch (IOException e) {
            // It counts as lost, like one for which the socket has no room. If that lasts, the error says why.
            trouble = " (sending: " + e.getMessage() + ")";
        }
    }

    @Override
    public String describe() {
        return place + trouble;
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.interrupt();
        }
        for (DatagramChannel socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                node.log(Rmcast.FRAMEWORK).debug("closing a socket", e);
            }
        }
        sockets.clear();
    }

    private DatagramChannel socket() throws IOException {
        sockets.add(DatagramChannel.open(StandardProtocolFamily.INET));
        return sockets.getLast();
    }

    private NetworkInterface device(InetSocketAddress group) throws IOException {
        String name = node.get(UdpRmcast.INTERFACE).strip();
        NetworkInterface device = name.equalsIgnoreCase(UdpRmcast.AUTO)
                ? NetworkInterface.getByInetAddress(sourceFor(group))
                : NetworkInterface.getByName(name);
        if (device == null || !device.isUp() || device.inetAddresses().noneMatch(Inet4Address.class::isInstance)) {
            throw new SocketException("it has no interface '" + name + "' that is up and has an IPv4 address");
        }
        return device;
    }

    /** Asks the routing table. Connecting a datagram socket sends nothing. */
    private static InetAddress sourceFor(InetSocketAddress group) throws IOException {
        try (DatagramChannel probe = DatagramChannel.open(StandardProtocolFamily.INET)) {
            probe.configureBlocking(false);
            return ((InetSocketAddress) probe.connect(group).getLocalAddress()).getAddress();
        } catch (SocketException noRoute) {
            return InetAddress.getLoopbackAddress();
        }
    }

    private void read(DatagramChannel in, int size, Consumer<Bytes> receiver) {
        Semaphore room = new Semaphore(BACKLOG);
        ByteBuffer buffer = ByteBuffer.allocateDirect(size);
        try {
            while (true) {
                room.acquire();
                in.receive(buffer.clear());
                byte[] datagram = new byte[buffer.flip().remaining()];
                buffer.get(datagram);
                node.loop().post(() -> {
                    room.release();
                    receiver.accept(Bytes.wrap(datagram));
                });
            }
        } catch (InterruptedException | ClosedChannelException closed) {
            // The rank is done.
        } catch (IOException e) {
            // Senders see the gap, and fail the channel.
            node.log(Rmcast.FRAMEWORK).warn("cannot receive multicast any longer: {}", e.getMessage());
        }
    }
}
