package dev.muster.hook.rendezvous;

import dev.muster.core.Node;
import dev.muster.services.Services;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What an agreement needs of its host. The methods may block. */
class HostNetwork {
    private final Node node;

    HostNetwork(Node node) {
        this.node = node;
    }

    /** Returns those by which another host may reach this one, IPv4 first and then in the order of their interfaces. */
    List<InetAddress> addresses() throws IOException {
        List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
        devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
        List<InetAddress> all = new ArrayList<>();
        for (NetworkInterface device : devices) {
            for (InetAddress address : Collections.list(device.getInetAddresses())) {
                if (device.isUp() && !address.isLoopbackAddress() && !address.isLinkLocalAddress()) {
                    // Built anew to shed the IPv6 scope, which means nothing on another host.
                    all.add(InetAddress.getByAddress(address.getAddress()));
                }
            }
        }
        all.sort(Comparator.comparing(address -> address instanceof Inet6Address));
        return all;
    }

    /** Returns nothing if the name is unknown. */
    List<InetAddress> resolve(String name) {
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    Optional<String> interfaceOf(InetAddress own) throws IOException {
        return Optional.ofNullable(NetworkInterface.getByInetAddress(own)).map(NetworkInterface::getName);
    }

    /** Runs a task beside the hook's steps. This method alone returns at once. */
    void inBackground(Runnable task) {
        node.loop().post(() -> Services.of(node).newWorker().run(task::run, () -> {}, _ -> {}));
    }

    /** The libraries listen on all addresses, so the port must be free on all. */
    InetSocketAddress listeningAddress(int port) {
        return new InetSocketAddress(port);
    }
}
