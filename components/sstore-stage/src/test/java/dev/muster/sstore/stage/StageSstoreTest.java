package dev.muster.sstore.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.ProcessName;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Sstore;
import dev.muster.testkit.SstoreContract;
import dev.muster.testkit.TestNetwork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StageSstoreTest extends SstoreContract {
    @Override
    protected Sstore component() {
        return new StageSstore();
    }

    private static final int CHUNK_BYTES = 256 << 10;

    private long arrived(String type) {
        return nodes().network.deliveries().stream()
                .filter(delivery -> delivery.tag().endsWith(type))
                .count();
    }

    /** The files below the test's folder that this process has open. */
    private List<Path> openFiles() {
        List<Path> open = new ArrayList<>();
        for (String descriptor : Path.of("/proc/self/fd").toFile().list()) {
            try {
                open.add(Files.readSymbolicLink(Path.of("/proc/self/fd", descriptor)));
            } catch (IOException e) {
                // It was closed after the listing.
            }
        }
        open.removeIf(file -> !file.startsWith(workspace().getParent().getParent()));
        return open;
    }

    @Test
    void savesOutsideTheSnapshotFolder() throws IOException {
        Path save = save(2, RANK);
        assertThat(save.startsWith(workspace().getParent())).isFalse();
        Files.write(save.resolve("state"), new byte[40 * CHUNK_BYTES]);
        nodes().store(2, RANK, 1);
        // An empty chunk ends the stream.
        assertThat(arrived("TreeChunk")).isEqualTo(40 + 1);
    }

    @Test
    void closingInTheMiddleOfATransferLeavesNoOpenFileAndNoPart() throws IOException {
        List<Object> answers = new ArrayList<>();
        Files.write(save(2, RANK).resolve("state"), new byte[40 * CHUNK_BYTES]);
        nodes().on(2).store(RANK, 1, answers::add, answers::add);
        nodes().runUntil(() -> arrived("TreeCredit") > 1);
        assertThat(openFiles()).hasSize(2);
        nodes().close();
        nodes().runUntil(() -> openFiles().isEmpty() && workspace().toFile().list().length == 0);
        assertThat(answers).isEmpty();
    }

    @Test
    void aLostDaemonGivesUpItsTurns() throws IOException {
        List<Object> answers = new ArrayList<>();
        save(1, RANK);
        for (int rank = 1; rank <= 10; rank++) {
            save(2, new ProcessName(1, rank, 0));
        }
        nodes().network.silence(2);
        for (int rank = 1; rank <= 10; rank++) {
            nodes().on(2).store(new ProcessName(1, rank, 0), 1, answers::add, answers::add);
        }
        nodes().runUntil(() -> arrived(StageStore.STORE) == 10);
        nodes().on(0).lost(2);
        assertThat(nodes().store(1, RANK, 1).name()).isEqualTo(RANK);
        assertThat(answers).isEmpty();
    }

    @Test
    void aTransferOutlivesARelay() throws IOException {
        List<Object> answers = new ArrayList<>();
        Files.write(save(2, RANK).resolve("state"), new byte[40 * CHUNK_BYTES]);
        nodes().on(2).store(RANK, 1, answers::add, answers::add);
        nodes().runUntil(() -> arrived("TreeCredit") > 0);
        assertThat(arrived("TreeChunk")).isLessThan(40);
        nodes().network.reroute(TestNetwork.tree(3, _ -> 0));
        nodes().on(0).lost(1);
        nodes().runUntil(() -> !answers.isEmpty());
        assertThat(answers).singleElement().isInstanceOf(SavedRank.class);
    }
}
