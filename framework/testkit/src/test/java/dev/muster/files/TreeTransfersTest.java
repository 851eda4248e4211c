package dev.muster.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.services.Worker;
import dev.muster.testkit.TestNetwork;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TreeTransfersTest {
    private static final int CHUNKS = 20;

    private final VirtualLoop loop = new VirtualLoop();
    private final TestNetwork network = new TestNetwork(loop, TestNetwork.tree(4, member -> member / 2), 1);
    private final List<TreeTransfers> members = new ArrayList<>();
    private final List<String> answers = new ArrayList<>();
    private Path folder = Path.of("");

    @BeforeEach
    void open(@TempDir Path temporary) throws IOException {
        folder = temporary;
        byte[] content = new byte[CHUNKS * TreeReader.CHUNK_BYTES];
        new Random(1).nextBytes(content);
        Files.write(folder.resolve("data"), content);
        for (int member = 0; member < 4; member++) {
            TestNode node = new TestNode(member, loop).withFacility((Worker.Threads) loop::post);
            members.add(new TreeTransfers(node, network.messenger(member), "test"));
        }
    }

    private TreeSource source(String file) {
        return new TreeWalk(Map.of(Bytes.utf8("copy"), folder.resolve(file)), TreeTransferTest::describe);
    }

    private TreeTransfers.Transfer send(String name, int from, int to) {
        return members.get(from)
                .send(name, to, source("data"), () -> answers.add("sent"), why -> answers.add("not sent: " + why));
    }

    private TreeTransfers.Transfer receive(String name, int from, int to) {
        TreeTarget target = TreeTarget.at(folder.resolve(name + to));
        return members.get(to)
                .receive(name, from, target, () -> answers.add("received"), why -> answers.add("not received: " + why));
    }

    private void broadcast(String file) {
        members.getFirst()
                .broadcast(
                        "t",
                        Ranges.of(0, 1, 2, 3),
                        source(file),
                        () -> answers.add("sent"),
                        _ -> answers.add("unreadable"));
    }

    private void settle() {
        loop.advance(Duration.ofMinutes(1));
    }

    private void assertCopied(String root) {
        assertThat(folder.resolve(root).resolve("copy")).hasSameBinaryContentAs(folder.resolve("data"));
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0,3", "3,0", "2,3", "2,2"})
    void eitherEndMayOpenFirst(int from, int to) {
        send("a", from, to);
        receive("b", from, to);
        settle();
        assertThat(answers).isEmpty();
        receive("a", from, to);
        send("b", from, to);
        settle();
        assertThat(answers).containsExactlyInAnyOrder("sent", "received", "sent", "received");
        assertCopied("a" + to);
        assertCopied("b" + to);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0,3", "3,0", "2,3"})
    void anEndThatIsCancelledBeforeTheOtherOpensFailsIt(int from, int to) {
        send("a", from, to).cancel();
        receive("b", from, to).cancel();
        settle();
        receive("a", from, to);
        send("b", from, to);
        settle();
        assertThat(answers).hasSize(2).allMatch(answer -> answer.matches("not .*the transfer was cancelled"));
        assertThat(folder.toFile().list()).containsExactly("data");
    }

    @Test
    void sendsOnlyOnCredit() {
        send("t", 3, 0);
        receive("t", 3, 0);
        settle();
        long written = 0;
        int chunks = 0;
        for (TestNetwork.Delivery delivery : network.deliveries()) {
            if (delivery.tag().equals("test.TreeCredit")) {
                written = RecordCodec.decode(TreeTransfers.TreeCredit.class, delivery.body())
                        .written();
            } else if (delivery.tag().equals("test.TreeChunk")) {
                assertThat((long) chunks++).isLessThan(written + TreeTransfers.WINDOW_CHUNKS);
            }
        }
        assertThat(chunks).isGreaterThan(CHUNKS);
    }

    @Test
    void theHeadHandsOutAFewTurnsAndTakesThemFromALostMember() {
        network.silence(2);
        for (int i = 0; i <= TreeTransfers.AT_ONCE; i++) {
            send("stuck" + i, 2, 0);
            receive("stuck" + i, 2, 0);
        }
        settle();
        send("t", 3, 0);
        receive("t", 3, 0);
        settle();
        assertThat(answers).isEmpty();
        members.getFirst().lost(2);
        settle();
        assertThat(answers)
                .filteredOn("not received: the other node was lost"::equals)
                .hasSize(TreeTransfers.AT_ONCE + 1);
        assertCopied("t0");
    }

    @Test
    void aBroadcastWaitsForTheSlowestUntilItIsLostAndLeavesOutOneThatFails() throws IOException {
        Files.createDirectory(folder.resolve("t1"));
        network.silence(2);
        broadcast("data");
        for (int member = 0; member < 4; member++) {
            receive("t", 0, member);
        }
        settle();
        assertThat(answers)
                .singleElement()
                .asString()
                .startsWith("not received")
                .endsWith("is already there");
        assertThat(Files.size(folder.resolve("t3/copy")))
                .isLessThanOrEqualTo(2L * TreeTransfers.WINDOW_CHUNKS * TreeReader.CHUNK_BYTES);
        members.getFirst().lost(2);
        settle();
        assertThat(answers.subList(1, answers.size())).containsExactly("received", "received", "sent");
        assertCopied("t0");
        assertCopied("t3");
        // Each chunk has crossed the link to member 3 once.
        assertThat(network.hops())
                .filteredOn(new TestNetwork.Hop(1, 3, "test.TreeChunk")::equals)
                .hasSize(CHUNKS + 1);
    }

    @Test
    void onlyTheHeadHearsThatABroadcastCannotBeRead() {
        broadcast("missing");
        for (int member = 0; member < 4; member++) {
            receive("t", 0, member);
        }
        settle();
        assertThat(answers).containsExactly("unreadable");
    }
}
