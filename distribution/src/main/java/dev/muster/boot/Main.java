package dev.muster.boot;

import dev.muster.cli.Cli;
import dev.muster.posix.Limit;
import java.nio.file.Path;
import java.util.Map;
import org.apache.felix.framework.util.Util;

/** The JVM's entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        new Thread(Main::warmUp, "muster-warm-up").start();
        Cli.main(new InstalledProduct(Path.of(System.getProperty("muster.home"))), arguments.length);
    }

    /** Has slow one-time work done on a second core, in the order in which the main thread comes to need it. */
    private static void warmUp() {
        // Felix reads its defaults and lists the JDK's modules,
        Util.toProperties(Map.of());
        // and formats a number, which loads the locale data.
        String _ = String.format("%03d", 0);
        // Linking the first native call takes about as long as the rest of Felix's start.
        Limit.CORE.soft();
    }
}
