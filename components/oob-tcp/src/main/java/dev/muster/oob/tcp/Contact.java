package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Where a process listens, as text: {@code 10.0.0.1:5000,[fd00::1]:5001}. No name is ever looked up. */
final class Contact {
    private Contact() {}

    static Bytes of(List<InetSocketAddress> endpoints) {
        StringJoiner text = new StringJoiner(",");
        for (InetSocketAddress endpoint : endpoints) {
            text.add(show(endpoint));
        }
        return Bytes.utf8(text.toString());
    }

    static List<InetSocketAddress> parse(Bytes contact) {
        List<InetSocketAddress> endpoints = new ArrayList<>();
        try {
            for (String endpoint : contact.toString().split(",", -1)) {
                int colon = endpoint.lastIndexOf(':');
                endpoints.add(new InetSocketAddress(
                        InetAddress.ofLiteral(endpoint.substring(0, Math.max(colon, 0))),
                        Integer.parseInt(endpoint.substring(colon + 1))));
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
