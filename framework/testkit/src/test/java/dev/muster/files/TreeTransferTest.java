package dev.muster.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FolderLock;
import dev.muster.posix.io.PooledThreads;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeTransferTest {
    private static final int CHUNK = TreeReader.CHUNK_BYTES;

    private final RealTimeLoop loop = new RealTimeLoop();
    private final Node node = new TestNode(0, loop).withFacility(new PooledThreads());
    private final List<String> failures = new ArrayList<>();
    private Path from = Path.of("");
    private Path to = Path.of("");
    private TreeReader reader;
    private TreeWriter writer;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        from = Files.createDirectory(folder.resolve("from"));
        to = folder.resolve("to");
        TreeWalk walk = new TreeWalk(Map.of(Bytes.utf8("copy"), from), TreeTransferTest::describe);
        reader = new TreeReader(new FileTasks(node), walk, failures::add);
        writer = new TreeWriter(
                new FileTasks(node), new FileTasks(node), TreeTarget.at(to).synced(), failures::add);
    }

    static TreeEntry describe(Path path, Bytes name) throws IOException {
        return Files.isDirectory(path)
                ? TreeEntry.folder(path, name, 0700)
                : TreeEntry.file(path, name, 0600, Files.size(path));
    }

    /** Returns nothing at the end, and on a failure. */
    private Bytes read() {
        List<Bytes> chunks = new ArrayList<>();
        reader.next(chunks::add);
        loop.runUntil(() -> !chunks.isEmpty() || !failures.isEmpty());
        return chunks.isEmpty() ? Bytes.EMPTY : chunks.getFirst();
    }

    private void write(Bytes chunk) {
        AtomicBoolean written = new AtomicBoolean();
        writer.write(chunk, () -> written.set(true));
        loop.runUntil(() -> written.get() || !failures.isEmpty());
    }

    private int copy() {
        int count = 0;
        for (Bytes chunk = read(); !chunk.isEmpty(); chunk = read(), count++) {
            assertThat(chunk.length()).isLessThan(CHUNK + 1024);
            write(chunk);
        }
        write(Bytes.EMPTY);
        assertThat(failures).isEmpty();
        return count;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, CHUNK - 45, CHUNK - 12, CHUNK, 3 * CHUNK + 1})
    void filesKeepTheirBytesWhereverAChunkEnds(int size) throws IOException {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        List<String> names = List.of("a", "b");
        for (String name : names) {
            Files.write(from.resolve(name), content);
        }
        copy();
        for (String name : names) {
            assertThat(Files.readAllBytes(to.resolve("copy", name))).isEqualTo(content);
        }
    }

    @Test
    void smallFilesShareAChunk() throws IOException {
        for (int i = 0; i < 20; i++) {
            Files.writeString(from.resolve("file" + i), "content");
        }
        assertThat(copy()).isEqualTo(1);
        assertThat(Disk.entries(to.resolve("copy"))).hasSize(20);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2 * CHUNK + 1})
    void aFileThatShrinksOrGrowsOnTheWayIsRefused(int size) throws IOException {
        Files.write(from.resolve("data"), new byte[2 * CHUNK]);
        read();
        Files.write(from.resolve("data"), new byte[size]);
        while (!read().isEmpty()) {
            // A file that has grown is noticed at its end.
        }
        assertThat(failures).singleElement().asString().endsWith("data changed while it was being sent");
    }

    @Test
    void aDamagedChunkFailsTheCopyOnceAndWhatWasWrittenIsRemoved() throws IOException {
        Files.write(from.resolve("data"), new byte[2 * CHUNK]);
        write(read());
        assertThat(to.resolve("copy/data")).exists();
        byte[] damaged = read().toArray();
        damaged[damaged.length - 1]++;
        Bytes last = read();
        List<String> written = new ArrayList<>();
        for (Bytes chunk : List.of(Bytes.wrap(damaged), last, Bytes.EMPTY)) {
            writer.write(chunk, () -> written.add("a chunk"));
        }
        loop.runUntil(() -> Files.notExists(to));
        assertThat(failures).containsExactly("a part arrived with a wrong checksum");
        assertThat(written).isEmpty();
    }

    @Test
    void sendingAFolderThatThisProcessHasLockedKeepsTheLock() throws IOException {
        FolderLock lock = FolderLock.tryLock(from).orElseThrow();
        try (lock) {
            copy();
            assertThat(to.resolve("copy/muster.lock")).isEmptyFile();
            assertThat(FolderLockTest.kernelHoldsLock(from)).isTrue();
        }
    }
}
