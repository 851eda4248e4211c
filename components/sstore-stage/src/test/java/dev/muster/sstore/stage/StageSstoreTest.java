package dev.muster.sstore.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.ProcessName;
import dev.muster.core.WireReader;
import dev.muster.snapshots.PartReader;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Sstore;
import dev.muster.testkit.SstoreContract;
import dev.muster.testkit.TestNetwork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class StageSstoreTest extends SstoreContract {
    @Override
    protected Sstore component() {
        return new StageSstore();
    }

    private List<Line.Word> arrived() {
        return nodes().network.deliveries().stream()
                .map(delivery -> {
                    WireReader in = new WireReader(delivery.body());
                    in.number();
                    return in.choice(Line.Word.class);
                })
                .toList();
    }

    @Test
    void savesOutsideTheSnapshotFolderAndSendsOnlyOnCredit() throws IOException {
        Path save = save(2, RANK);
        assertThat(save.startsWith(workspace().getParent())).isFalse();
        Files.write(save.resolve("state"), new byte[40 * PartReader.PIECE_BYTES]);
        nodes().store(2, RANK, 1);
        int unpaid = 0;
        for (Line.Word word : arrived()) {
            unpaid += word == Line.Word.PIECE ? 1 : word == Line.Word.CREDIT ? -1 : 0;
            assertThat(unpaid).isLessThanOrEqualTo(Transfer.WINDOW);
        }
        assertThat(Collections.frequency(arrived(), Line.Word.PIECE)).isEqualTo(40);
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
        nodes().runUntil(() -> Collections.frequency(arrived(), Line.Word.SAVE) == 10);
        nodes().on(0).lost(2);
        assertThat(nodes().store(1, RANK, 1).name()).isEqualTo(RANK);
        assertThat(answers).isEmpty();
    }

    @Test
    void aTransferOutlivesARelay() throws IOException {
        List<Object> answers = new ArrayList<>();
        Files.write(save(2, RANK).resolve("state"), new byte[40 * PartReader.PIECE_BYTES]);
        nodes().on(2).store(RANK, 1, answers::add, answers::add);
        nodes().runUntil(() -> arrived().contains(Line.Word.START));
        assertThat(arrived()).doesNotContain(Line.Word.END);
        nodes().network.reroute(TestNetwork.tree(3, _ -> 0));
        nodes().on(0).lost(1);
        nodes().runUntil(() -> !answers.isEmpty());
        assertThat(answers).singleElement().isInstanceOf(SavedRank.class);
    }
}
