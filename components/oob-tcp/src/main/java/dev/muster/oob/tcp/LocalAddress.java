package dev.muster.oob.tcp;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** An address of an interface that is up. */
record LocalAddress(String interfaceName, InetAddress address, int prefixBits) {
    static List<LocalAddress> ofThisMachine() throws IOException {
        List<LocalAddress> all = new ArrayList<>();
        for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (device.isUp()) {
                for (InterfaceAddress bound : device.getInterfaceAddresses()) {
                    // Built anew to shed the IPv6 scope, which means nothing on another host.
                    InetAddress address =
                            InetAddress.getByAddress(bound.getAddress().getAddress());
                    all.add(new LocalAddress(device.getName(), address, bound.getNetworkPrefixLength()));
                }
            }
        }
        return all;
    }

    /** Returns the addresses on which the node should listen, or refuses if there are none. */
    static Set<InetAddress> choose(List<LocalAddress> all, Node node) {
        InterfaceList include = node.get(TcpOob.INCLUDE);
        InterfaceList exclude = node.get(TcpOob.EXCLUDE);
        Set<InetAddress> chosen = new LinkedHashSet<>();
        Set<InetAddress> lastResort = new LinkedHashSet<>();
        for (LocalAddress local : all) {
            if (local.address.isLinkLocalAddress() || exclude.matches(local)) {
                continue;
            }
            if (include.isEmpty()) {
                (local.address.isLoopbackAddress() ? lastResort : chosen).add(local.address);
            } else if (include.matches(local)) {
                chosen.add(local.address);
            }
        }
        if (chosen.isEmpty() && lastResort.isEmpty()) {
            throw new Refusal(
                    node.hostName() + " has no usable address" + given(TcpOob.INCLUDE, include)
                            + given(TcpOob.EXCLUDE, exclude) + "; its interfaces that are up: " + all,
                    "Name an interface or a subnet that every host has with --mca oob_tcp_if_include,"
                            + " and do not exclude it.");
        }
        return chosen.isEmpty() ? lastResort : chosen;
    }

    private static String given(Parameter<InterfaceList> parameter, InterfaceList value) {
        return value.isEmpty() ? "" : ", given " + parameter.name() + " '" + value + "'";
    }

    @Override
    public String toString() {
        return interfaceName + " " + address.getHostAddress() + "/" + prefixBits
                + (address.isLinkLocalAddress() ? " (link-local, never used)" : "");
    }
}
