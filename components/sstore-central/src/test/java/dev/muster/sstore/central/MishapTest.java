package dev.muster.sstore.central;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.compress.Compress;
import dev.muster.compress.gzip.GzipCompress;
import dev.muster.compress.none.NoCompress;
import dev.muster.snapshots.head.FolderRepository;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.testkit.RealTimeLoop;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real kills and a real full disk, under a {@link SavingProcess}. */
class MishapTest {
    @TempDir
    Path folder;

    private static Process start(String script, Path folder, String... under) throws IOException {
        List<String> command = new ArrayList<>(List.of(under));
        command.addAll(List.of("sh", "-c", script, "sh", folder.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
        builder.environment()
                .put(
                        "WRITER",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED "
                                + SavingProcess.class.getName());
        return builder.start();
    }

    /** Returns the newest. */
    private static SnapshotId assertAllGood(Path folder) throws IOException {
        NavigableMap<SnapshotId, SnapshotCheck> checks = new TreeMap<>(FolderRepository.checkAll(folder));
        for (SnapshotId id : checks.keySet()) {
            SnapshotCheck verdict = checks.get(id);
            assertThat(verdict.damage()).isEmpty();
            assertThat(verdict.snapshot().orElseThrow().ranks()).hasSize(SavingProcess.RANKS);
            for (SavedRank rank : verdict.snapshot().orElseThrow().ranks()) {
                Compress compress = rank.compress().equals("gzip") ? new GzipCompress() : new NoCompress();
                Path file = folder.resolve(id.folderName(), rank.folderName(), "state");
                try (InputStream in = compress.unpack(Files.newInputStream(file))) {
                    assertThat(in)
                            .hasBinaryContent(SavingProcess.state(rank.name().rank(), id.number()));
                }
            }
        }
        return checks.lastKey();
    }

    @Test
    void aKillAtAnyInstantLosesNoCompleteSnapshotAndLeavesNoPartialOne() throws Exception {
        Random random = new Random(1);
        for (int epoch = 0; epoch < 10; epoch++) {
            Process writer = start("umask 0; exec \"$JAVA\" $WRITER \"$1\" 1", folder);
            BufferedReader out = writer.inputReader();
            try {
                assertThat(out.readLine()).isEqualTo("1");
                assertThatThrownBy(() -> SavingProcess.lock(folder, new RealTimeLoop()))
                        .hasMessageContaining("another job");
                LockSupport.parkNanos(random.nextInt(80_000_000));
            } finally {
                // Unlike the Process's own method, this leaves its output readable.
                writer.toHandle().destroyForcibly();
                writer.waitFor();
            }
            long announced = out.lines().mapToLong(Long::parseLong).max().orElse(1);
            assertThat(assertAllGood(folder))
                    .isBetween(new SnapshotId(epoch, announced), new SnapshotId(epoch, announced + 1));
        }
        RealTimeLoop loop = new RealTimeLoop();
        AtomicBoolean closed = new AtomicBoolean();
        SavingProcess.lock(folder, loop).close(() -> closed.set(true));
        loop.runUntil(closed::get);
        assertThat(folder).isDirectoryNotContaining("glob:**/work-*");
        try (Stream<Path> all = Files.walk(folder).skip(1)) {
            assertThat(all.toList())
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .endsWith("------"));
        }
    }

    /** A snapshot takes 128 KB. The disk fills at a rank's file, at the metadata, and at its checksum. */
    @ParameterizedTest
    @ValueSource(ints = {300, 376, 380})
    void aFullDiskHarmsNoCompleteSnapshot(int kilobytes) throws Exception {
        Assumptions.assumeTrue(
                start("true", folder, "unshare", "-rm").waitFor() == 0 || "true".equals(System.getenv("CI")),
                "needs mount namespaces");
        Files.createDirectory(folder.resolve("disk"));
        Process writer = start(
                "cd \"$1\" && mount -t tmpfs -o size=" + kilobytes + "k none disk"
                        + " && \"$JAVA\" $WRITER disk 100 && cp -a disk after",
                folder,
                "unshare",
                "-rm");
        assertThat(new String(writer.getInputStream().readAllBytes(), UTF_8))
                .startsWith("1\n2\n")
                .contains(kilobytes == 300 ? "No space left" : "cannot complete snapshot 3");
        assertThat(writer.waitFor()).isZero();
        assertThat(assertAllGood(folder.resolve("after"))).isEqualTo(new SnapshotId(0, 2));
    }
}
