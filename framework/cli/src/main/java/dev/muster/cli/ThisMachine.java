package dev.muster.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.function.Predicate;

/** Tells whether a host's name means this machine. It looks a name up only where that is likely. */
record ThisMachine(String hostName) implements Predicate<String> {
    @Override
    public boolean test(String name) {
        if (name.equalsIgnoreCase("localhost") || name.equalsIgnoreCase(hostName) || extendsName(hostName, name)) {
            return true;
        }
        boolean address = name.indexOf(':') >= 0 || Character.isDigit(name.charAt(0));
        try {
            return (address && isOwn(InetAddress.ofLiteral(name)))
                    || (extendsName(name, hostName) && isOwn(InetAddress.getByName(name)));
        } catch (IOException | IllegalArgumentException e) {
            // It may yet be a name that ssh knows.
            return false;
        }
    }

    private static boolean extendsName(String longer, String name) {
        return longer.regionMatches(true, 0, name + ".", 0, name.length() + 1);
    }

    private static boolean isOwn(InetAddress address) throws IOException {
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }
}
