package dev.muster.installed;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;

/** Has the JDK set up its sockets and its HMAC on another core, while Felix starts. It sends nothing. */
public final class NetworkWarmUp {
    private NetworkWarmUp() {}

    public static void start() {
        Thread thread = new Thread(NetworkWarmUp::run, "muster-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        try {
            var _ = NetworkInterface.getNetworkInterfaces();
            Selector.open().close();
            SocketChannel.open().close();
            var _ = Shortcuts.mac("HmacSHA256");
        } catch (IOException | GeneralSecurityException e) {
            // The transport meets the same fault, and explains it.
        }
    }
}
