package dev.muster.itests.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Launches with --preload-muster. The prefix names a folder that no host has, so each needs a copy, which it keeps in its own /mnt.
 * Those take 220 MB of memory each.
 */
record Preloads(Setup setup) implements AutoCloseable {
    private static final int HOSTS = 16;
    private static final int RADIX = 4;
    private static final String COPIES = "/mnt/copies";
    private static final String PRELOAD =
            "--preload-muster --prefix /nowhere --mca plm_base_preload_dir " + COPIES + " ";
    private static final String INSTALLED = "an installed Muster";

    /** The head's interface also counts the headers of ssh, TCP and IP, and the job's own messages. */
    private static final double OVERHEAD = 1.05;

    private String start() {
        return Launcher.MUSTER.start(setup, HOSTS, HOSTS) + "--mca oob stdio --mca routed_tree_radix " + RADIX + " ";
    }

    /** Makes the first launch, and counts the bytes that leave the head. */
    void reportFirst(Table table) throws IOException, InterruptedException {
        long before = bytesSent();
        long beganNs = System.nanoTime();
        String said =
                Commands.output(start() + PRELOAD + "--mca plm_base_verbose 1 /bin/true 2>&1", Duration.ofMinutes(10));
        double ms = (System.nanoTime() - beganNs) / 1e6;
        long sent = bytesSent() - before;
        List<String> copies =
                said.lines().filter(line -> line.contains("sent a copy")).toList();
        if (copies.size() != HOSTS) {
            throw new IOException(copies.size() + " hosts were sent a copy: " + said);
        }
        double size = Double.parseDouble(copies.getFirst().replaceAll(".*: ([0-9]+) bytes", "$1"));
        boolean met = sent / size <= RADIX * OVERHEAD;
        table.row(
                """
                | work | ms | MB of a copy | MB that left the head | copies | target | result |
                | --- | --: | --: | --: | --: | --- | --- |""",
                "the first `--preload-muster` on " + HOSTS + " hosts",
                Table.figure("%,.0f", ms),
                Table.figure("%,.0f", size / 1e6),
                Table.figure("%,.0f", sent / 1e6),
                Table.figure("%.2f", sent / size),
                "at most the radix, " + RADIX + ", and 5% for headers",
                Table.verdict(met));
    }

    private static long bytesSent() throws IOException, InterruptedException {
        return Long.parseLong(Commands.output("sed -n 's/^ *eth0://p' /proc/net/dev | awk '{ print $9 }'"));
    }

    Contest second() {
        return new Contest(
                "the second `--preload-muster` on " + HOSTS + " hosts",
                new Target.Ratio(1.1, INSTALLED),
                11,
                Duration.ofSeconds(40),
                List.of(contender(Launcher.MUSTER.title, start() + PRELOAD), contender(INSTALLED, start())));
    }

    private static Contender contender(String name, String start) {
        return new Contender(
                name, Trial.rollCall(start + "printenv MUSTER_RANK", HOSTS), Trial.printing(start + "/bin/true", ""));
    }

    @Override
    public void close() throws IOException {
        try {
            Commands.output(start() + "rm -rf " + COPIES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
