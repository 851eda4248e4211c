package dev.muster.installed;

import java.io.IOException;
import java.net.NetworkInterface;
import java.net.URL;
import java.net.URLStreamHandler;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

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
            // The JDK's cryptography makes one http URL, for which it would search the class path for a handler.
            URL.setURLStreamHandlerFactory(NetworkWarmUp::builtInHandler);
            var _ = Mac.getInstance("HmacSHA256");
            var _ = NetworkInterface.getNetworkInterfaces();
            Selector.open().close();
            SocketChannel.open().close();
        } catch (IOException | GeneralSecurityException e) {
            // The transport meets the same fault, and explains it.
        }
    }

    /** Returns the handler at which that search would end, or null to leave it to the JDK. */
    private static @Nullable URLStreamHandler builtInHandler(String protocol) {
        try {
            return protocol.equals("http")
                    ? Class.forName("sun.net.www.protocol.http.Handler")
                            .asSubclass(URLStreamHandler.class)
                            .getConstructor()
                            .newInstance()
                    : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }
}
