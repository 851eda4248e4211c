package dev.muster.itests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Reads /proc. */
public final class ProcFiles {
    private ProcFiles() {}

    /** Empty if the process is gone. */
    public static String read(long pid, String file) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + pid, file)), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    /** The first word of a line of the status file; empty if the process is gone. */
    public static String status(long pid, String field) {
        return read(pid, "status")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.split("\\s+", -1)[1])
                .findFirst()
                .orElse("");
    }

    public static boolean isAlive(long pid) {
        return !List.of("", "Z", "X").contains(status(pid, "State"));
    }

    public static void awaitEnd(Collection<String> pids) {
        Run.await(
                () -> "the end of " + pids,
                () -> pids.stream().map(Long::valueOf).noneMatch(ProcFiles::isAlive));
    }
}
