package dev.muster.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the programs that a build needs, one at a time. */
final class Tool {
    private static volatile @Nullable Process running;

    private Tool() {}

    /** Returns all that it wrote, or refuses with that. */
    static String run(Path folder, List<String> command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().keySet().removeAll(Set.of("TAR_OPTIONS", "GZIP", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"));
        Process process = builder.start();
        running = process;
        process.getOutputStream().close();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        int status = process.onExit().join().exitValue();
        if (status != 0) {
            throw new Refusal(Path.of(command.getFirst()).getFileName() + " failed with status " + status + ":", said);
        }
        return said;
    }

    static void endRunning() {
        Process process = running;
        if (process != null) {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
            process.onExit().join();
        }
    }
}
