package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An object service that stops answering while the head completes a snapshot. */
class StalledSstoreTest {
    @TempDir
    Path folder;

    @Test
    void aSecondCtrlCDoesNotWaitForTheCommit() throws Exception {
        new PluginBuilder("org.example.stalled").source("""
                package org.example.stalled;
                import dev.muster.core.*;
                import dev.muster.snapshots.objects.*;
                import java.io.*;
                import java.util.*;
                @Provides(framework = "sstore", name = "stalled", priority = 1)
                public class StalledSstore extends ObjectSstore implements ObjectStore {
                    private final Map<String, byte[]> objects = new java.util.concurrent.ConcurrentHashMap<>();
                    public StalledSstore() { super("stalled", List.of("stalled")); }
                    protected ObjectStore connect(Node node, java.net.URI location) { return this; }
                    public void put(String key, byte[] content) { objects.put(key, content); }
                    public boolean putIfAbsent(String key, byte[] content) throws IOException {
                        if (key.startsWith("snapshots/")) {
                            new File("committing").createNewFile();
                            new java.util.concurrent.Semaphore(0).acquireUninterruptibly();
                        }
                        return objects.putIfAbsent(key, content) == null;
                    }
                    public Optional<byte[]> get(String key) { return Optional.ofNullable(objects.get(key)); }
                    public List<String> list(String prefix) {
                        return objects.keySet().stream().filter(key -> key.startsWith(prefix)).toList();
                    }
                    public void delete(String key) { objects.remove(key); }
                }
                """).buildInto(folder);
        Files.writeString(folder.resolve("rank"), """
                trap 'touch "$OLDPWD/ended"; exit' INT TERM
                cd "$MUSTER_SAVE_DIR" && mkdir 1.tmp && mv 1.tmp 1
                while sleep 0.05; do :; done
                """);
        try (Run job = Muster.local()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder)
                .start("run", "-n", "1", "--snapshot-dir", "stalled://job", "sh", "rank")) {
            Run.await(job::toString, () -> Files.exists(folder.resolve("committing")));
            job.signal("INT");
            // Two signals that are sent at once may arrive as one.
            Run.await(job::toString, () -> Files.exists(folder.resolve("ended")));
            job.signal("INT");
            assertThat(job.finish().status()).as(job.toString()).isEqualTo(130);
        }
    }
}
