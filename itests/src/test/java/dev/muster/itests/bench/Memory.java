package dev.muster.itests.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What the head and a remote daemon hold, and how much they compute, while a job's ranks sleep. */
record Memory(Setup setup, Hosts hosts, Leftovers leftovers, Table table) {
    private static final String HEADING = """
            | job on another host | process | resident MB | peak MB | CPU, % of a core | target | result |
            | --- | --- | --: | --: | --: | --- | --- |""";
    private static final Duration QUIET = Duration.ofSeconds(10);
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final double FLAT = 1.1;

    private record Use(double residentMb, double peakMb, double cpuPercent) {}

    private record Both(Use daemon, Use head) {}

    void report() throws IOException, InterruptedException {
        sleeping("1 sleeping rank", 1, 64);
        sleeping("512 sleeping ranks", 512, 128);
        Lines lines = new Streams(setup).lines();
        Both little = after(lines);
        row("after 256 MB of output", "daemon", little.daemon, "", "");
        row("", "head", little.head, "", "");
        Both much = after(lines.repeated(10));
        flat("after 2,560 MB of output", "daemon", much.daemon, little.daemon);
        flat("", "head", much.head, little.head);
    }

    private void sleeping(String job, int ranks, int mostMb) throws IOException, InterruptedException {
        Both use = watch(ranks, ":", 0, QUIET);
        boolean met = use.daemon.peakMb <= mostMb && use.daemon.cpuPercent < 1;
        row(job, "daemon", use.daemon, "peak at most " + mostMb + " MB, under 1%", Table.verdict(met));
        row("", "head", use.head, "under 1%", Table.verdict(use.head.cpuPercent < 1));
    }

    private void flat(String job, String process, Use much, Use little) {
        row(
                job,
                process,
                much,
                "peak at most " + FLAT + " x that after 256 MB",
                Table.verdict(much.peakMb <= FLAT * little.peakMb));
    }

    private void row(String job, String process, Use use, String target, String result) {
        table.row(
                HEADING,
                job,
                process,
                Table.figure("%.1f", use.residentMb),
                Table.figure("%.1f", use.peakMb),
                Table.figure("%.1f", use.cpuPercent),
                target,
                result);
    }

    private Both after(Lines lines) throws IOException, InterruptedException {
        return watch(Lines.WRITERS, lines.cat(), lines.totalBytes(), Duration.ZERO);
    }

    /** Each rank does its work, adds a byte to a file, and sleeps until the job is ended. */
    private Both watch(int ranks, String work, long bytes, Duration quiet) throws IOException, InterruptedException {
        Path ready = Files.writeString(setup.scratch().resolve("ready"), "");
        Path count = setup.scratch().resolve("count");
        Path errors = setup.scratch().resolve("err");
        String rank = work + " && echo >>" + Trial.quote(ready) + " && exec sleep 600";
        List<Process> pipe = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder(
                                "bash",
                                "-c",
                                "exec " + Launcher.MUSTER.start(setup, ranks, 1) + "sh -c " + Trial.quote(rank))
                        .redirectInput(new File("/dev/null"))
                        .redirectError(errors.toFile()),
                new ProcessBuilder("wc", "-c").redirectOutput(count.toFile())));
        Process head = pipe.getFirst();
        Both both;
        try {
            long endNs = System.nanoTime() + LIMIT.toNanos();
            while (Files.size(ready) < ranks) {
                if (head.waitFor(50, TimeUnit.MILLISECONDS) || System.nanoTime() - endNs > 0) {
                    throw new IOException("the ranks did not all get to sleep: " + Files.readString(errors));
                }
            }
            Thread.sleep(1000); // the last bytes are still on their way
            both = measure(daemon(), head.toHandle(), quiet);
        } finally {
            leftovers.endWith(head);
        }
        String arrived = Files.readString(count).strip();
        if (!arrived.equals(Long.toString(bytes))) {
            throw new IOException("'" + arrived + "' bytes of output arrived, and not " + bytes);
        }
        return both;
    }

    private ProcessHandle daemon() throws IOException {
        for (ProcessHandle process : hosts.processes().toList()) {
            if (process.info().command().orElse("").endsWith("/java")
                    && Files.readString(Path.of("/proc/" + process.pid(), "cmdline"))
                            .contains("\0daemon\0")) {
                return process;
            }
        }
        throw new IOException("the job has no daemon");
    }

    private static Both measure(ProcessHandle daemon, ProcessHandle head, Duration quiet)
            throws IOException, InterruptedException {
        Duration daemonBefore = cpu(daemon);
        Duration headBefore = cpu(head);
        Thread.sleep(quiet);
        return new Both(use(daemon, daemonBefore, quiet), use(head, headBefore, quiet));
    }

    private static Use use(ProcessHandle process, Duration before, Duration quiet) throws IOException {
        String status = Files.readString(Path.of("/proc/" + process.pid(), "status"));
        double percent =
                quiet.isZero() ? Double.NaN : 100.0 * cpu(process).minus(before).toMillis() / quiet.toMillis();
        return new Use(mb(status, "VmRSS"), mb(status, "VmHWM"), percent);
    }

    private static Duration cpu(ProcessHandle process) throws IOException {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new IOException("process " + process + " ended early"));
    }

    private static double mb(String status, String field) {
        return Long.parseLong(status.replaceFirst("(?s).*\n" + field + ":\\s*(\\d+).*", "$1")) / 1024.0;
    }
}
