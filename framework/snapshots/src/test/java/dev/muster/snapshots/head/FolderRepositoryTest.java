package dev.muster.snapshots.head;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.posix.io.PooledThreads;
import dev.muster.posix.process.ThisProcess;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.shared.SnapshotFolder;
import dev.muster.testkit.RealTimeLoop;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderRepositoryTest {
    private static final Map<String, List<Bytes>> JOB =
            Map.of("command", List.of(Bytes.utf8("./solve"), Bytes.latin1("100% \"\377\n")));

    private final RealTimeLoop loop = new RealTimeLoop();
    private final Node node = new TestNode(0, loop).withFacility(new PooledThreads());

    @TempDir
    Path path;

    private LockedRepository folder;
    private Path workspace;

    @BeforeEach
    void open() {
        folder = lock(path);
        folder.keepNewest(2);
        workspace = Path.of(this.<String>await(folder::beginLaunch));
    }

    private LockedRepository lock(Path where) {
        return LockedRepository.inFolder(node, where, ThisProcess.user(), _ -> {});
    }

    @AfterEach
    void close() {
        this.<Boolean>await((done, _) -> folder.close(() -> done.accept(true)));
    }

    @Test
    void aFinishRecordIsReadBackWholeOrRefusedAndALaunchRemovesIt(@TempDir Path other) throws IOException {
        FinishRecord record = new FinishRecord(
                Instant.EPOCH, Map.of("a", List.of(Bytes.latin1("1 + \377\n%"), Bytes.EMPTY), "b", List.of()));
        lock(other).finishNow(record);
        LockedRepository again = lock(other);
        assertThat(again.finishRecordNow()).contains(record);

        byte[] whole = record.toBytes();
        for (int length = 0; length < whole.length; length++) {
            Files.write(other.resolve("muster.finished"), Arrays.copyOf(whole, length));
            assertThatThrownBy(again::finishRecordNow).isInstanceOf(Refusal.class);
        }
        this.<String>await(again::beginLaunch);
        assertThat(again.finishRecordNow()).isEmpty();
        this.<Boolean>await((done, _) -> again.close(() -> done.accept(true)));
    }

    private <T> T await(BiConsumer<Consumer<T>, Consumer<Refusal>> request) {
        List<T> answers = new ArrayList<>();
        request.accept(answers::add, refusal -> {
            throw refusal;
        });
        loop.runUntil(() -> !answers.isEmpty());
        return answers.getFirst();
    }

    private Snapshot commit(long number, int... epochs) throws IOException {
        List<SavedRank> ranks = new ArrayList<>();
        for (int epoch : epochs) {
            ProcessName name = new ProcessName(1, ranks.size(), epoch);
            Path part = workspace.resolve(SavedRank.partName(name, number));
            byte[] state = Bytes.utf8("step " + number).toArray();
            Files.write(Files.createDirectories(part.resolve("sub")).resolve("state"), state);
            CRC32C checksum = new CRC32C();
            checksum.update(state);
            int sum = (int) checksum.getValue();
            List<SavedFile> files = List.of(
                    new SavedFile(Bytes.utf8("sub"), SavedFile.Kind.FOLDER, 0, 0, 0, 0),
                    new SavedFile(Bytes.utf8("sub/state"), SavedFile.Kind.FILE, state.length, sum, state.length, sum));
            ranks.add(new SavedRank(name, "central", "none", Instant.EPOCH, files));
        }
        return await((done, failed) -> folder.commit(number, JOB, ranks, done, failed));
    }

    private SnapshotFolder.Found find(OptionalLong number) {
        return await((done, failed) -> folder.find(number, done, failed));
    }

    private List<String> listed() {
        return FolderRepository.checkAll(path).keySet().stream()
                .map(SnapshotId::folderName)
                .toList();
    }

    /** Changes the metadata, and gives it the right checksum. */
    private static void rewrite(Path snapshot, String old, String changed) throws IOException {
        Path file = snapshot.resolve("snapshot.json");
        Files.writeString(file, Files.readString(file).replace(old, changed));
        CRC32C checksum = new CRC32C();
        checksum.update(Files.readAllBytes(file));
        Files.writeString(snapshot.resolve("snapshot.crc32c"), "%08x\n".formatted(checksum.getValue()));
    }

    @Test
    void ordersByTheHighestEpochAndThenByNumberAndKeepsTheNewest() throws IOException {
        assertThat(folder.nextEpoch()).isZero();
        commit(9, 0, 0);
        commit(10, 0, 0);
        Snapshot newest = commit(9, 0, 3);
        assertThat(listed()).containsExactly("snapshot-0-10", "snapshot-3-9");
        close();
        open();
        assertThat(folder.nextEpoch()).isEqualTo(4);
        assertThat(find(OptionalLong.empty()).snapshot()).contains(newest);
        assertThat(find(OptionalLong.of(10)).snapshot().orElseThrow().id()).isEqualTo(new SnapshotId(0, 10));
        assertThat(find(OptionalLong.of(11)).snapshot()).isEmpty();
    }

    @Test
    void keepsASnapshotWhileItIsBeingRestored() throws IOException {
        SnapshotId first = commit(1, 0).id();
        find(OptionalLong.empty());
        commit(2, 0);
        commit(3, 0);
        assertThat(listed()).hasSize(3);
        folder.release(first);
        find(OptionalLong.empty());
        assertThat(listed()).containsExactly("snapshot-0-2", "snapshot-0-3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"file", "format", "edited", "empty", "link", "..", "/absolute", "%2E%2E", "unlisted", "field"})
    void namesADamagedSnapshotAndPassesOverIt(String damage) throws IOException {
        Snapshot good = commit(1, 0);
        Path bad = path.resolve(commit(2, 0).id().folderName());
        Path metadata = bad.resolve("snapshot.json");
        Path sub = bad.resolve("rank-0/sub");
        switch (damage) {
            case "file" -> Files.writeString(sub.resolve("state"), "step 3");
            case "edited" ->
                Files.writeString(metadata, Files.readString(metadata).replace("solve", "salve"));
            case "format" ->
                Files.writeString(metadata, Files.readString(metadata).replace("\"format\": 1", "\"format\": 3"));
            case "empty" -> Files.writeString(metadata, "");
            case "link" -> Files.createSymbolicLink(sub, Files.move(sub, path.resolve("outside")));
            case "field" -> rewrite(bad, "\"size\"", "\"other\"");
            default -> rewrite(bad, "sub/state", damage + "/state");
        }
        SnapshotFolder.Found found = find(OptionalLong.empty());
        assertThat(found.snapshot()).contains(good);
        assertThat(found.passedOver()).singleElement().asString().startsWith("snapshot 2 of epoch 0 is damaged: ");

        folder.release(good.id());
        commit(2, 1);
        assertThat(listed()).as("a damaged one displaces no good one").contains("snapshot-0-1");
    }

    @Test
    void thoseThatTheUserWentBackPastDisplaceNoneAndAreNotFallenBackOn() throws IOException {
        Snapshot chosen = commit(1, 0);
        commit(2, 0);
        folder.release(find(OptionalLong.of(1)).snapshot().orElseThrow().id());
        commit(2, 1);
        assertThat(listed()).containsExactly("snapshot-0-1", "snapshot-0-2", "snapshot-1-2");
        Files.delete(path.resolve("snapshot-1-2/snapshot.json"));
        assertThat(find(OptionalLong.empty()).snapshot()).contains(chosen);
    }

    @Test
    void snapshotsThatAreWrittenToLaterAreNamedDisplaceNoneAndDoNotPileUp() throws IOException {
        List<String> said = new ArrayList<>();
        folder.onSpoiled(said::add);
        Files.move(path.resolve(commit(0, 0).id().folderName()), path.resolve("moved"));
        commit(1, 0);
        for (int number = 2; number <= 6; number++) {
            Files.writeString(path.resolve(commit(number, 0).id().folderName() + "/rank-0/sub/state"), "a late write");
        }
        assertThat(said).hasSize(4).first().asString().startsWith("snapshot 2 has been damaged: ");
        assertThat(listed()).containsExactly("snapshot-0-1", "snapshot-0-4", "snapshot-0-5", "snapshot-0-6");
    }

    @Test
    void refusesANewerFormat() throws IOException {
        Path snapshot = path.resolve(commit(1, 0).id().folderName());
        rewrite(snapshot, Files.readString(snapshot.resolve("snapshot.json")), "{\"ranks\": 7, \"format\": 3}");
        assertThatThrownBy(() -> find(OptionalLong.empty())).hasMessageContainingAll("format 3", "newer Muster");
    }

    @Test
    void neverReplacesASnapshot() throws IOException {
        Snapshot first = commit(1, 0);
        assertThatThrownBy(() -> commit(1, 0, 0)).hasMessageContaining("cannot complete snapshot 1");
        assertThat(find(OptionalLong.empty()).snapshot()).contains(first);
    }

    @Test
    void sweepsOnlyItsOwnLeftoversAndLetsNoOtherJobIn() throws IOException {
        Path users = Files.createDirectory(path.resolve("work-notes"));
        assertThat(Path.of(this.<String>await(folder::beginLaunch))).isEmptyDirectory();
        assertThat(workspace).doesNotExist();
        assertThat(users).exists();
        assertThatThrownBy(() -> lock(path.resolve("."))).hasMessageContaining("another job");
    }

    @Test
    void aClosedFolderLeavesTheNextJobAlone() {
        LockedRepository first = folder;
        close();
        open();
        assertThatThrownBy(() -> this.<String>await(first::beginLaunch)).hasMessageContaining("the job has ended");
        this.<Boolean>await((done, _) -> first.close(() -> done.accept(true)));
        assertThat(workspace).exists();
        assertThatThrownBy(() -> lock(path)).hasMessageContaining("another job");
    }

    @Test
    void opensFormatOne() {
        SnapshotCheck verdict =
                FolderRepository.checkAll(Path.of("src/test/format-1")).get(new SnapshotId(1, 7));
        assertThat(verdict.damage()).isEmpty();
        Snapshot snapshot = verdict.snapshot().orElseThrow();
        assertThat(snapshot.job()).isEqualTo(JOB);
        assertThat(snapshot.ended()).isEqualTo("2026-01-01T12:00:01.500Z");
        assertThat(snapshot.ranks()).extracting(SavedRank::compress).containsExactly("none", "gzip");
        assertThat(snapshot.ranks().getFirst().files().getLast())
                .isEqualTo(new SavedFile(Bytes.utf8("sub/state"), SavedFile.Kind.FILE, 9, 0xe3069283, 9, 0xe3069283));
    }
}
