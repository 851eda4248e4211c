package dev.muster.boot;

import dev.muster.cli.Cli;
import dev.muster.installed.NetworkWarmUp;
import dev.muster.posix.io.Shortage;
import java.nio.file.Path;

/** The JVM's entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Shortage.endProcessOnIt();
        if (Boolean.getBoolean("muster.hosts")) {
            NetworkWarmUp.start();
        }
        Cli.main(new InstalledProduct(Path.of(System.getProperty("muster.home"))), arguments.length);
    }
}
