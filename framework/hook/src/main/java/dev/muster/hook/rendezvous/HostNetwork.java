package dev.muster.hook.rendezvous;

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

/** This host's addresses and its name service. Each method may block. */
class HostNetwork {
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

    /** The libraries listen on all addresses, so the port must be free on all. */
    InetSocketAddress listeningAddress(int port) {
        return new InetSocketAddress(port);
    }
}
