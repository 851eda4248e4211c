package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Sstore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an sstore component that serves snapshot folders must do. For URLs there is {@link UrlSstoreContract}. */
public abstract class SstoreContract {
    protected static final ProcessName RANK = new ProcessName(1, 0, 0);

    private static final ProcessName AGAIN = new ProcessName(1, 0, 1);
    private static final SnapshotId FIRST = new SnapshotId(0, 1);

    record Packing(String name) implements Compress {
        @Override
        public OutputStream pack(Node node, OutputStream packed) {
            return name.equals(NONE) ? packed : new DeflaterOutputStream(packed);
        }

        @Override
        public InputStream unpack(InputStream packed) {
            return name.equals(NONE) ? packed : new InflaterInputStream(packed);
        }
    }

    private Path folder = Path.of("");
    private @Nullable SstoreNodes opened;
    private String packing = Compress.NONE;

    protected SstoreContract() {}

    protected abstract Sstore component();

    protected final Path workspace() {
        return folder.resolve("snapshots/work");
    }

    protected final SstoreNodes nodes() {
        if (opened == null) {
            opened = new SstoreNodes(component(), new Packing(packing), new RealTimeLoop(), workspace(), folder);
        }
        return opened;
    }

    /** Prepares the rank on a node, and returns its new folder 1. */
    protected final Path save(int member, ProcessName rank) throws IOException {
        return Files.createDirectory(
                nodes().prepare(member, rank, Optional.empty()).resolve("1"));
    }

    @BeforeEach
    final void makeWorkspace(@TempDir Path temporary) throws IOException {
        folder = temporary;
        Files.createDirectories(workspace());
    }

    @AfterEach
    final void closingRemovesTheRanksFolders() {
        nodes().close();
        for (int member = 0; member < 3; member++) {
            for (int rank = 0; rank < 40; rank++) {
                Path save = nodes().on(member).saveFolder(new ProcessName(1, rank / 2, rank % 2));
                nodes().runUntil(() -> Files.notExists(save));
            }
        }
    }

    /** Does what the head does with a complete snapshot, and returns the rank's stored folder. */
    private Path commit(SavedRank saved) throws IOException {
        Path snapshot = Files.createDirectory(workspace().resolveSibling(FIRST.folderName()));
        nodes().on(0).offer(new Snapshot(FIRST, saved.started(), saved.started(), Map.of(), List.of(saved)));
        return Files.move(workspace().resolve(SavedRank.partName(RANK, 1)), snapshot.resolve(saved.folderName()));
    }

    /** Writes one of each kind of entry. */
    static void fill(Path save, int largeBytes) throws IOException {
        byte[] large = new byte[largeBytes];
        new Random(1).nextBytes(large);
        Files.write(Files.createDirectories(save.resolve("a/b")).resolve("large"), large);
        Files.createDirectory(save.resolve("empty"));
        Files.createFile(save.resolve("zero"));
        Files.writeString(Path.of(URI.create(save.toUri() + "not%FFutf8%20%25%0A")), "odd");
        Files.setPosixFilePermissions(
                Files.writeString(save.resolve("run"), "#!/bin/sh"), PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    static Map<Path, String> contents(Path root) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path path : all.toList()) {
                contents.put(
                        root.relativize(path),
                        Files.isDirectory(path)
                                ? "folder"
                                : Files.isExecutable(path) + " " + Arrays.hashCode(Files.readAllBytes(path)));
            }
        }
        return contents;
    }

    @ParameterizedTest
    @CsvSource({"none,2,1", "none,0,0", "deflate,1,2"})
    final void restoresWhatWasSavedOnAnyNode(String compress, int from, int to) throws IOException {
        packing = compress;
        Path save = save(from, RANK);
        fill(save, 3_000_001);
        Map<Path, String> expected = contents(save);

        SavedRank saved = nodes().store(from, RANK, 1);
        assertThat(save).doesNotExist();
        assertThat(saved.compress()).isEqualTo(compress);
        Path stored = commit(saved);
        try (Stream<Path> all = Files.walk(stored)) {
            assertThat(all.toList())
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .endsWith("------"));
        }
        assertThat(nodes().prepare(to, AGAIN, Optional.of(FIRST))).isEmptyDirectory();
        Path restored = nodes().on(to).restoreFolder(AGAIN);
        assertThat(contents(restored)).isEqualTo(expected);

        Map<Path, String> before = contents(stored);
        Files.writeString(restored.resolve("run"), "scribble");
        assertThat(contents(stored)).isEqualTo(before);
    }

    @Test
    final void storesAnEmptySaveAndAnswersInOrder() throws IOException {
        Path first = save(1, RANK);
        Files.write(first.resolve("state"), new byte[2_000_000]);
        Files.createDirectory(first.resolveSibling("2"));
        List<Object> answers = new ArrayList<>();
        for (int number = 1; number <= 2; number++) {
            nodes().on(1).store(RANK, number, saved -> answers.add(saved.files().size()), answers::add);
        }
        nodes().runUntil(() -> answers.size() == 2);
        assertThat(answers).containsExactly(1, 0);
        assertThat(workspace().resolve(SavedRank.partName(RANK, 2))).isEmptyDirectory();
    }

    @Test
    final void storesManyRanksAtOnce() throws IOException {
        for (int rank = 0; rank < 20; rank++) {
            Files.writeString(save(rank % 3, new ProcessName(1, rank, 0)).resolve("state"), "rank " + rank);
        }
        List<Object> answers = new ArrayList<>();
        for (int rank = 0; rank < 20; rank++) {
            nodes().on(rank % 3).store(new ProcessName(1, rank, 0), 1, answers::add, answers::add);
        }
        nodes().runUntil(() -> answers.size() == 20);
        assertThat(answers).allSatisfy(answer -> {
            ProcessName name = ((SavedRank) answer).name();
            assertThat(workspace().resolve(SavedRank.partName(name, 1)).resolve("state"))
                    .hasContent("rank " + name.rank());
        });
    }

    @Test
    final void keepsNoTieToAFileThatTheRankStillHas() throws IOException {
        Path own = Files.writeString(folder.resolve("own"), "saved");
        Files.createLink(save(1, RANK).resolve("state"), own);
        Path stored = commit(nodes().store(1, RANK, 1));
        Files.writeString(own, "later");
        assertThat(stored.resolve("state")).hasContent("saved");
    }

    @Test
    final void refusesASymbolicLinkAndGoesOn() throws IOException {
        Path save = save(1, RANK);
        Files.createSymbolicLink(save.resolve("out"), folder);
        assertThatThrownBy(() -> nodes().store(1, RANK, 1)).hasMessageContainingAll("rank 0", "'out'", "link");
        Files.createSymbolicLink(save.resolveSibling("2"), folder);
        assertThatThrownBy(() -> nodes().store(1, RANK, 2)).isInstanceOf(Refusal.class);
        Files.createDirectory(save.resolveSibling("3"));
        assertThat(nodes().store(1, RANK, 3).files()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"changed", "cut", "missing", "link"})
    final void refusesToRestoreADamagedFile(String damage) throws IOException {
        Files.writeString(save(1, RANK).resolve("state"), "12345");
        Path file = commit(nodes().store(1, RANK, 1)).resolve("state");
        switch (damage) {
            case "changed" -> Files.writeString(file, "12045");
            case "cut" -> Files.writeString(file, "123");
            case "missing" -> Files.delete(file);
            default -> Files.createSymbolicLink(file, Files.move(file, folder.resolve("outside")));
        }
        assertThatThrownBy(() -> nodes().prepare(2, AGAIN, Optional.of(FIRST)))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("rank 0", "state");
    }

    @Test
    final void doesNotBringBackAWorkspaceThatWasSwept() throws IOException {
        Files.writeString(save(2, RANK).resolve("state"), "late");
        Files.move(workspace(), folder.resolve("swept"));
        assertThatThrownBy(() -> nodes().store(2, RANK, 1)).isInstanceOf(Refusal.class);
        assertThat(workspace()).doesNotExist();
    }

    @Test
    final void aDroppedRankGetsNoAnswer() throws IOException {
        Path save = save(1, RANK);
        List<Object> answers = new ArrayList<>();
        nodes().on(1).store(RANK, 1, answers::add, answers::add);
        nodes().on(1).drop(RANK);
        nodes().runUntil(() -> Files.notExists(nodes().on(1).saveFolder(RANK)));
        assertThat(save(1, AGAIN)).isNotEqualTo(save);
        assertThat(nodes().store(1, AGAIN, 1).name()).isEqualTo(AGAIN);
        assertThat(answers).isEmpty();
    }
}
