package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Where a process listens, as text: {@code 10.0.0.1:5000,[fd00::1]:5001}, or by name {@code @node7:5000}. */
final class Contact {
    private Contact() {}

    static Bytes of(List<InetSocketAddress> endpoints) {
        StringJoiner text = new StringJoiner(",");
        for (InetSocketAddress endpoint : endpoints) {
            text.add(show(endpoint));
        }
        return Bytes.utf8(text.toString());
    }

    static Bytes named(String host, int port) {
        return Bytes.utf8("@" + host + ":" + port);
    }

    /** Looks up nothing: a name gives an unresolved address. */
    static List<InetSocketAddress> parse(Bytes contact) {
        List<InetSocketAddress> endpoints = new ArrayList<>();
        try {
            for (String endpoint : contact.toString().split(",", -1)) {
                int colon = endpoint.lastIndexOf(':');
                String host = endpoint.substring(0, Math.max(colon, 0));
                int port = Integer.parseInt(endpoint.substring(colon + 1));
                endpoints.add(
                        host.startsWith("@")
                                ? InetSocketAddress.createUnresolved(host.substring(1), port)
                                : new InetSocketAddress(InetAddress.ofLiteral(host), port));
            }
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    "the contact '" + contact + "' is no list of address:port",
                    "Check that every host runs the same version of Muster.");
        }
        return endpoints;
    }

    static String show(InetSocketAddress endpoint) {
        String address = endpoint.getAddress().getHostAddress();
        return (address.indexOf(':') < 0 ? address : "[" + address + "]") + ":" + endpoint.getPort();
    }
}
