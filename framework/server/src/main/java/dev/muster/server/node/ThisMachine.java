package dev.muster.server.node;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Selector;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.placement.NameService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Host names as this machine sees them. */
public final class ThisMachine implements NameService {
    private static final int MAX_LOOKUPS_AT_ONCE = 64;
    private static final Duration TIME_FOR_OWN_NAME = Duration.ofSeconds(2);

    private final String hostName;
    private final String slurmName;
    private final Node node;
    private final Selector selector;
    private final Map<String, Boolean> withDaemon = new HashMap<>();

    public ThisMachine(Node node, Selector selector) {
        this.node = node;
        this.selector = selector;
        hostName = node.hostName();
        slurmName = node.environment().text("SLURMD_NODENAME").orElse(hostName);
    }

    /** Looks a name up only if it is the host name with a domain added. */
    @Override
    public boolean isThisMachine(String name) {
        if (name.equalsIgnoreCase("localhost")
                || name.equalsIgnoreCase(hostName)
                || name.equals(slurmName)
                || extendsName(hostName, name)) {
            return true;
        }
        if (extendsName(name, hostName)) {
            return lookUp(List.of(name), TIME_FOR_OWN_NAME)
                    .getOrDefault(name, List.of())
                    .contains(OWN_ADDRESS);
        }
        try {
            return (name.indexOf(':') >= 0 || Character.isDigit(name.charAt(0))) && isOwn(InetAddress.ofLiteral(name));
        } catch (IOException | IllegalArgumentException e) {
            // It may yet be a name that ssh knows.
            return false;
        }
    }

    @Override
    public boolean getsDaemon(String ownName) {
        if (!withDaemon.containsKey(ownName)) {
            withDaemon.put(ownName, askLauncher(ownName));
        }
        return withDaemon.getOrDefault(ownName, false);
    }

    private boolean askLauncher(String ownName) {
        try {
            for (ComponentInfo launcher : selector.allowed(Frameworks.PLM)) {
                if (launcher.variable().isEmpty()) {
                    return false;
                } else if (!selector.declines(Frameworks.PLM, launcher)) {
                    return selector.load(Frameworks.PLM, launcher).startsDaemonBesideHead(node, ownName);
                }
            }
            return false;
        } catch (Refusal e) {
            // A job that needs a launcher is refused for the same reason.
            return false;
        }
    }

    @Override
    public Map<String, List<String>> lookUp(List<String> names, Duration limit) {
        Map<String, List<String>> found = new ConcurrentHashMap<>();
        // A look-up cannot be interrupted, so one that hangs is left to its thread.
        ExecutorService threads = Executors.newFixedThreadPool(
                MAX_LOOKUPS_AT_ONCE,
                Thread.ofPlatform().name("muster-lookup").daemon().factory());
        for (String name : names) {
            threads.execute(() -> found.put(name, addresses(name)));
        }
        threads.shutdown();
        try {
            boolean _ = threads.awaitTermination(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
        return new HashMap<>(found);
    }

    private static List<String> addresses(String name) {
        try {
            List<String> addresses = new ArrayList<>();
            for (InetAddress address : InetAddress.getAllByName(name)) {
                addresses.add(isOwn(address) ? OWN_ADDRESS : address.getHostAddress());
            }
            return addresses;
        } catch (IOException e) {
            return List.of();
        }
    }

    private static boolean extendsName(String longer, String name) {
        return longer.regionMatches(true, 0, name + ".", 0, name.length() + 1);
    }

    private static boolean isOwn(InetAddress address) throws IOException {
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }
}
