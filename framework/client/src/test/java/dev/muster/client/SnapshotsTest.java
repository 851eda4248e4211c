package dev.muster.client;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
    /** Regions "a" and "b" are bytes 0-2 and 1-3 of 01 02 03 04. Every later release must open this. */
    private static final String VERSION_1 = "4d55535452454753" + "00000001" + "00000002"
            + "000161" + "0000000000000000" + "0000000000000003"
            + "000162" + "0000000000000001" + "0000000000000003" + "01020304";

    private Path folder = Path.of("");
    private Snapshots first = new Snapshots(new Environment());

    @BeforeEach
    void start(@TempDir Path empty) {
        folder = empty;
        first = new Snapshots(saving());
    }

    private Environment saving() {
        return new Environment().set("MUSTER_SAVE_DIR", folder.toString());
    }

    private Snapshots restarted() {
        return new Snapshots(saving().set("MUSTER_RESTORE_DIR", folder + "/7").set("MUSTER_SNAPSHOT", 7));
    }

    private Path file() {
        return folder.resolve("7").resolve(RegionFile.NAME);
    }

    private Snapshots restartedFrom(String hex) throws IOException {
        Files.createDirectories(folder.resolve("7"));
        Files.write(file(), HexFormat.of().parseHex(hex));
        return restarted();
    }

    private static void registerAB(Snapshots snapshots, byte[] bytes, int offsetOfB) {
        snapshots.register("a", MemorySegment.ofArray(bytes).asSlice(0, 3));
        snapshots.register("b", MemorySegment.ofArray(bytes).asSlice(offsetOfB, 3));
    }

    @Test
    void writesAndOpensTheDocumentedFormat() throws IOException {
        registerAB(first, new byte[] {1, 2, 3, 4}, 1);
        first.save(7);
        assertThat(HexFormat.of().formatHex(Files.readAllBytes(file()))).isEqualTo(VERSION_1);
        byte[] apart = new byte[6];
        Snapshots second = restarted();
        registerAB(second, apart, 3);
        assertThat(second.restore()).hasValue(7);
        assertThat(apart).containsExactly(1, 2, 3, 2, 3, 4);
    }

    @Test
    void restoresNativeAndHeapMemoryByNameAndSavesEachByteOnce() throws IOException {
        double[] grid = new Random(1).doubles(100_000).toArray();
        MemorySegment block = Arena.ofAuto()
                .allocateFrom(JAVA_LONG, new Random(2).longs(100_000).toArray());
        first.register("grid", MemorySegment.ofArray(grid));
        first.register("inner", block.asSlice(11, 500_000));
        first.register("block", block);
        first.register("empty", MemorySegment.NULL);
        first.register("gone", MemorySegment.ofArray(new int[9999])).close();
        first.save(7, own -> Files.writeString(own.resolve("note"), "mine"));
        assertThat(Files.size(file())).isBetween(1_600_000L, 1_600_200L);

        Snapshots second = restarted();
        MemorySegment newGrid =
                second.register("grid", Arena.ofAuto().allocate(800_000)).memory();
        second.register("empty", MemorySegment.NULL);
        second.restore();
        assertThat(newGrid.mismatch(MemorySegment.ofArray(grid))).isEqualTo(-1);
        MemorySegment newBlock = second.register("block", MemorySegment.ofArray(new long[100_000]))
                .memory();
        second.restore();
        assertThat(newBlock.mismatch(block)).isEqualTo(-1);
        assertThat(second.restoreFolder().orElseThrow().resolve("note")).hasContent("mine");
    }

    /** Both files are sparse, so this moves four bytes. */
    @Test
    void addressesAndOffsetsPassTwoGigabytes() throws IOException {
        long far = 5L << 30;
        Snapshots second = restartedFrom(VERSION_1.replace(
                "0001620000000000000001", "000162" + HexFormat.of().toHexDigits(far)));
        try (RandomAccessFile saved = new RandomAccessFile(file().toFile(), "rw");
                FileChannel backing = FileChannel.open(
                        folder.resolve("memory"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE);
                Arena arena = Arena.ofConfined()) {
            saved.seek(saved.length() - 4 + far);
            saved.write(new byte[] {7, 8, 9});
            MemorySegment memory = backing.map(FileChannel.MapMode.READ_WRITE, 0, far + 3, arena);
            Region whole = second.register("whole", memory);
            second.register("b", memory.asSlice(far));
            whole.close();
            second.restore();
            assertThat(memory.asSlice(far).toArray(JAVA_BYTE)).containsExactly(7, 8, 9);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "b, 3, 4, 'has 4 bytes, and had 3'",
        "c, 3, 3, is not in the snapshot",
        "b, 2, 3, share bytes that were apart"
    })
    void refusesOtherRegionsBeforeItChangesAny(String name, int offset, int size, String reason) throws IOException {
        Snapshots second = restartedFrom(VERSION_1);
        byte[] bytes = new byte[8];
        second.register("a", MemorySegment.ofArray(bytes).asSlice(0, 3));
        second.register(name, MemorySegment.ofArray(bytes).asSlice(offset, size));
        assertThatThrownBy(second::restore)
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("region '" + name + "'", reason);
        assertThat(bytes).containsOnly(0);
    }

    @Test
    void refusesAFileThatIsCutShortOrNewer() throws IOException {
        for (int length = 0; length < VERSION_1.length(); length += 2) {
            assertThatThrownBy(restartedFrom(VERSION_1.substring(0, length))::restore)
                    .hasMessageContaining("cut short");
        }
        assertThatThrownBy(restartedFrom(VERSION_1.replaceFirst("00000001", "00000002"))::restore)
                .hasMessageContaining("format version 2");
    }

    @Test
    void aFailedSaveLeavesNothingAndNumbersRise() throws IOException {
        Region region;
        try (Arena arena = Arena.ofConfined()) {
            region = first.register("freed", arena.allocate(8));
        }
        assertThatThrownBy(() -> first.save(7, own -> Files.createFile(own.resolve("half"))))
                .hasMessageContaining("region 'freed' was freed");
        assertThat(folder).isEmptyDirectory();
        region.close();
        first.save(7);
        assertThat(folder.toFile().list()).containsExactly("7");
        assertThatThrownBy(() -> first.save(7)).hasMessageContaining("from 8");
    }

    @Test
    void aNameIsFreeAgainOnceItsRegionIsClosed() {
        MemorySegment memory = MemorySegment.ofArray(new byte[1]);
        Region old = first.register("a", memory);
        old.close();
        first.register("a", memory);
        old.close();
        assertThatThrownBy(() -> first.register("a", memory)).hasMessageContaining("already registered");
        assertThatThrownBy(() -> first.register("b", memory.asReadOnly())).hasMessageContaining("read-only");
    }

    @Test
    void withoutASnapshotFolderThereIsNothingToRestoreAndNowhereToSave() throws IOException {
        Snapshots plain = new Snapshots(new Environment());
        assertThat(plain.restore()).isEmpty();
        assertThat(plain.canSave()).isFalse();
        assertThatThrownBy(() -> plain.save(1)).hasMessageContaining("--snapshot-dir");
    }

    @Test
    void theSignalAsksUntilTheNextSave() throws Exception {
        Snapshots asked = new Snapshots(saving().set(CheckpointSignal.VARIABLE, "USR1"));
        assertThat(asked.requested()).isFalse();
        new ProcessBuilder("sh", "-c", "kill -s USR1 " + ProcessHandle.current().pid())
                .start()
                .waitFor();
        while (!asked.requested()) {
            Thread.sleep(1);
        }
        asked.save(1);
        assertThat(asked.requested()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"USR2", "QUIT", "NONE"})
    void refusesASignalThatJavaCannotHave(String name) {
        assertThatThrownBy(() -> new Snapshots(saving().set(CheckpointSignal.VARIABLE, name)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(name);
    }
}
