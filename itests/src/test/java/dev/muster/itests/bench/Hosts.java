package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The processes of the test cluster that the benchmark runs in. This is what "testcluster pids" lists, but that command
 * cannot see the other hosts from inside one.
 */
final class Hosts {
    private final Set<String> networks = new HashSet<>();

    Hosts(String cluster) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/run/testcluster", cluster))) {
            for (Path sshd :
                    files.filter(file -> file.toString().endsWith(".pid")).toList()) {
                networkOf(Long.parseLong(Files.readString(sshd).strip())).ifPresent(networks::add);
            }
        }
    }

    Stream<ProcessHandle> processes() {
        return ProcessHandle.allProcesses()
                .filter(process ->
                        networkOf(process.pid()).filter(networks::contains).isPresent());
    }

    private static Optional<String> networkOf(long pid) {
        try {
            return Optional.of(
                    Files.readSymbolicLink(Path.of("/proc/" + pid, "ns/net")).toString());
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
