package dev.muster.itests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The hosts of itests/tools/testcluster. They start when a test first needs them, and stop with the JVM. */
public final class Cluster {
    public static final int NODES = 5;

    private static final String TOOL = Muster.ROOT + "/itests/tools/testcluster";
    private static final String NAME = "it" + ProcessHandle.current().pid();

    private static boolean started;

    private Cluster() {}

    /** Muster as typed on the host "head". MPI jobs on one machine run there too, which keeps their traffic inside. */
    public static Muster head() {
        return on("head");
    }

    public static synchronized Muster on(String host) {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        if (!started) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> control("down")));
            control("up", Integer.toString(NODES));
            started = true;
        }
        return Muster.local().env("TESTCLUSTER", NAME).under(TOOL, "run", host);
    }

    public static String control(String... arguments) {
        Stream<String> command = Stream.concat(Stream.of("env", "TESTCLUSTER=" + NAME, TOOL), Stream.of(arguments));
        return Run.toEnd(command.toArray(String[]::new)).success();
    }

    /** The command lines of a host's living processes, its ssh server aside. */
    public static Map<Long, String> processes(String host) {
        Map<Long, String> processes = new TreeMap<>();
        for (String pid : control("pids", host).lines().toList()) {
            String command = ProcFiles.read(Long.parseLong(pid), "cmdline").replace('\0', ' ');
            if (!command.isEmpty()) {
                processes.put(Long.valueOf(pid), command);
            }
        }
        return processes;
    }

    /** The process id of the host's one daemon. */
    public static long daemon(String host) {
        List<Long> daemons = processes(host).entrySet().stream()
                .filter(process -> process.getValue().contains("dev.muster.boot.Main daemon"))
                .map(Map.Entry::getKey)
                .toList();
        assertThat(daemons).hasSize(1);
        return daemons.getFirst();
    }

    /** Waits until the hosts have no process of a job, and no file in their shared memory. */
    public static void awaitNothingLeft(String... hosts) {
        for (String host : hosts) {
            Run.await(
                    () -> "an end to " + processes(host) + " on " + host,
                    () -> processes(host).isEmpty());
            assertThat(on(host).shell("ls /dev/shm").successLines())
                    .as("in /dev/shm on " + host)
                    .noneMatch(name ->
                            name.startsWith("muster-") || name.contains("segment") || name.startsWith("mpich_shm_"));
        }
    }
}
