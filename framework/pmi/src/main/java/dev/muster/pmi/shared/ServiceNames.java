package dev.muster.pmi.shared;

import dev.muster.core.Bytes;
import dev.muster.pmi.PmiHost;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The name service that PMI-1 and PMI-2 share. Names and ports are one character per byte. */
public final class ServiceNames {
    /** Other protocols share the directory, and give their values another form. */
    private static final String PREFIX = "pmi ";

    private ServiceNames() {}

    public static void publish(PmiHost host, String service, String port, Consumer<Boolean> accepted) {
        host.others().publish(PREFIX + service, Bytes.latin1(port), false, accepted);
    }

    public static void lookup(PmiHost host, String service, Consumer<Optional<String>> port) {
        host.others().lookup(PREFIX + service, Duration.ZERO, found -> port.accept(found.map(Bytes::toLatin1)));
    }

    public static void unpublish(PmiHost host, String service, Consumer<Boolean> removed) {
        host.others().unpublish(PREFIX + service, removed);
    }
}
