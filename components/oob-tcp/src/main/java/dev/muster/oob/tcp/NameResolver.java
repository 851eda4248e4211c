package dev.muster.oob.tcp;

import dev.muster.core.Loop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Looks up host names on a few threads of its own, since the system's resolver blocks. */
final class NameResolver {
    private static final int THREADS = 8;

    private final Loop loop;
    private @Nullable ExecutorService threads;

    NameResolver(Loop loop) {
        this.loop = loop;
    }

    /** Hands the host's addresses to the loop: none, if the name is unknown. */
    void resolve(InetSocketAddress named, Consumer<List<InetSocketAddress>> found) {
        if (threads == null) {
            threads = Executors.newFixedThreadPool(
                    THREADS,
                    Thread.ofPlatform().name("muster-oob-names").daemon().factory());
        }
        threads.execute(() -> {
            List<InetSocketAddress> addresses = lookUp(named);
            loop.post(() -> found.accept(addresses));
        });
    }

    void close() {
        if (threads != null) {
            threads.shutdownNow();
        }
    }

    private static List<InetSocketAddress> lookUp(InetSocketAddress named) {
        try {
            List<InetSocketAddress> addresses = new ArrayList<>();
            for (InetAddress address : InetAddress.getAllByName(named.getHostString())) {
                addresses.add(new InetSocketAddress(address, named.getPort()));
            }
            return addresses;
        } catch (UnknownHostException e) {
            return List.of();
        }
    }
}
