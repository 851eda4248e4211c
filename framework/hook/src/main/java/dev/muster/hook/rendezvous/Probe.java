package dev.muster.hook.rendezvous;

import dev.muster.core.Bytes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Tries a {@link ProbeServer} at several addresses side by side. The token tells it from another host with the same address. */
final class Probe {
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(10);

    /** Once an address has worked, a silent one may delay the job only this long. */
    private static final Duration TIME_FOR_THE_REST = Duration.ofMillis(200);

    private record Attempt(InetAddress target, ByteBuffer received) {}

    private final Bytes token;
    private final Map<InetAddress, InetAddress> reached = new HashMap<>();
    private final Map<InetAddress, String> problems = new HashMap<>();

    Probe(Bytes token) {
        this.token = token;
    }

    /** Returns, for each of the addresses that has answered, this host's own address on the way there. */
    Map<InetAddress, InetAddress> run(List<InetAddress> targets, int port) throws IOException, InterruptedException {
        List<SocketChannel> channels = new ArrayList<>();
        try (Selector selector = Selector.open()) {
            for (InetAddress target : targets) {
                SocketChannel channel = SocketChannel.open();
                channels.add(channel);
                try {
                    channel.configureBlocking(false);
                    boolean connected = channel.connect(new InetSocketAddress(target, port));
                    channel.register(
                            selector,
                            connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT,
                            new Attempt(target, ByteBuffer.allocate(token.length())));
                } catch (IOException | UnsupportedAddressTypeException e) {
                    failed(target, e);
                }
            }
            await(selector, targets.size());
        } finally {
            for (SocketChannel channel : channels) {
                channel.close();
            }
        }
        return reached;
    }

    private void await(Selector selector, int attempts) throws IOException, InterruptedException {
        long deadlineNs = System.nanoTime() + TIME_TO_CONNECT.toNanos();
        while (reached.size() + problems.size() < attempts && System.nanoTime() < deadlineNs) {
            selector.select(
                    this::advance, 1 + TimeUnit.NANOSECONDS.toMillis(Math.max(0, deadlineNs - System.nanoTime())));
            // An interrupt only wakes the selector, and this makes it an exception.
            TimeUnit.NANOSECONDS.sleep(1);
            if (!reached.isEmpty()) {
                deadlineNs = Math.min(deadlineNs, System.nanoTime() + TIME_FOR_THE_REST.toNanos());
            }
        }
    }

    private void advance(SelectionKey key) {
        SocketChannel channel = (SocketChannel) key.channel();
        Attempt attempt = (Attempt) key.attachment();
        try {
            if (!channel.finishConnect()) {
                return;
            }
            key.interestOps(SelectionKey.OP_READ);
            if (channel.read(attempt.received) >= 0 && attempt.received.hasRemaining()) {
                return;
            }
            if (attempt.received.flip().equals(token.asBuffer())) {
                reached.put(attempt.target, ((InetSocketAddress) channel.getLocalAddress()).getAddress());
            } else {
                problems.put(attempt.target, "something else answers");
            }
        } catch (IOException e) {
            failed(attempt.target, e);
        }
        key.cancel();
    }

    private void failed(InetAddress target, Exception cause) {
        problems.put(target, Objects.requireNonNullElse(cause.getMessage(), "no such network here"));
    }

    /** Says why an address was not reached. */
    String problemOf(InetAddress target) {
        return target.getHostAddress() + ": " + problems.getOrDefault(target, "no answer");
    }
}
