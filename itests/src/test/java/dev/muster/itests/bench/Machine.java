package dev.muster.itests.bench;

import java.io.IOException;
import java.util.List;

/** The hardware and the versions that the figures belong to. */
final class Machine {
    private static final String HEADING = "| part | is |\n| --- | --- |";

    private Machine() {}

    static void describe(Setup setup, boolean withPeers, Table table) throws IOException, InterruptedException {
        String model = Commands.output("lscpu | sed -n 's/^Model name: *//p' | head -1");
        String memory = Commands.output("awk '/^MemTotal/ { printf \"%.0f\", $2 / 1048576 }' /proc/meminfo");
        table.row(
                HEADING,
                "machine",
                Runtime.getRuntime().availableProcessors() + " CPUs of " + model + ", " + memory + " GiB");
        table.row(HEADING, "load at the start", Commands.output("cut -d' ' -f1 /proc/loadavg"));
        table.row(HEADING, "system", Commands.output(". /etc/os-release; echo \"$PRETTY_NAME, $(uname -sr)\""));
        table.row(HEADING, "limit on open files", Commands.output("ulimit -Sn"));
        table.row(HEADING, "Java", System.getProperty("java.vendor") + " " + Runtime.version());
        for (Launcher each : withPeers ? List.of(Launcher.values()) : List.of(Launcher.MUSTER)) {
            String version =
                    Commands.output(each.program(setup) + " --version | grep -oE '[0-9]+\\.[0-9]+[.0-9]*' | sed -n 1p");
            table.row(HEADING, each.title, version.isEmpty() ? "not found" : version);
        }
    }

    static void describeParallel(Table table) throws IOException, InterruptedException {
        String version = Commands.output("parallel --version | sed -n '1s/.* //p'");
        table.row(HEADING, "GNU parallel", version.isEmpty() ? "not found: run itests/tools/setup-peers" : version);
    }
}
