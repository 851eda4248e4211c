package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;

/** Interfaces as a user names them: by name, by subnet, or by address. */
final class InterfaceList {
    static final String FORM = "interface names and subnets with commas between them, such as eth0,10.1.0.0/16";

    private record Subnet(Bytes address, int prefixBits) {
        static Subnet parse(String text) {
            int slash = text.indexOf('/');
            byte[] address = InetAddress.ofLiteral(slash < 0 ? text : text.substring(0, slash))
                    .getAddress();
            int allBits = Byte.SIZE * address.length;
            int prefixBits = slash < 0 ? allBits : Integer.parseInt(text.substring(slash + 1));
            // The JDK reads "10.1" as 10.0.0.1, which nobody who writes 10.1/16 means.
            boolean shortened = text.indexOf(':') < 0
                    && text.length() - text.replace(".", "").length() != 3;
            if (shortened || prefixBits < 0 || prefixBits > allBits) {
                throw new IllegalArgumentException(text);
            }
            return new Subnet(Bytes.wrap(address), prefixBits);
        }

        boolean contains(byte[] other) {
            boolean same = other.length == address.length();
            for (int bit = 0; same && bit < prefixBits; bit++) {
                same = ((other[bit / Byte.SIZE] ^ address.at(bit / Byte.SIZE)) & (0x80 >> (bit % Byte.SIZE))) == 0;
            }
            return same;
        }
    }

    private final String text;
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Subnet> subnets = new ArrayList<>();

    private InterfaceList(String text) {
        this.text = text;
    }

    static InterfaceList parse(String text) {
        InterfaceList list = new InterfaceList(text);
        for (StringTokenizer entries = new StringTokenizer(text, ", \t\r\n"); entries.hasMoreTokens(); ) {
            String entry = entries.nextToken();
            try {
                list.subnets.add(Subnet.parse(entry));
            } catch (IllegalArgumentException notASubnet) {
                if (entry.indexOf('/') >= 0) {
                    throw notASubnet;
                }
                list.names.add(entry);
            }
        }
        return list;
    }

    boolean isEmpty() {
        return names.isEmpty() && subnets.isEmpty();
    }

    boolean matches(LocalAddress local) {
        for (Subnet subnet : subnets) {
            if (subnet.contains(local.address().getAddress())) {
                return true;
            }
        }
        return names.contains(local.interfaceName());
    }

    @Override
    public String toString() {
        return text;
    }
}
