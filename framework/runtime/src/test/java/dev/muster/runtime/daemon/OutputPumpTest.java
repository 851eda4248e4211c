package dev.muster.runtime.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.odls.RankStreams;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.LoneRouter;
import dev.muster.runtime.protocol.LaunchMessages.NodeOutputEnded;
import dev.muster.runtime.protocol.LaunchMessages.OutputCredit;
import dev.muster.runtime.protocol.LaunchMessages.OutputData;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputPumpTest {
    private static final int WINDOW = 4 << 20;
    private static final Duration LINE_WAIT = Duration.ofMillis(150);
    private static final String END = "end";

    private final VirtualLoop loop = new VirtualLoop();
    private final TypedMessenger router = LoneRouter.on(loop);
    private final OutputPump pump = new OutputPump(loop, router, WINDOW, LINE_WAIT);
    private final List<String> sent = new ArrayList<>();
    private final TestConduit first = new TestConduit(loop);
    private final TestConduit firstErrors = new TestConduit(loop);
    private final TestConduit second = new TestConduit(loop);

    private long granted;

    @BeforeEach
    void connect() {
        router.listen(
                OutputData.class,
                (_, message) -> sent.add(message.rank() + (message.errors() ? "!" : ":") + message.data()));
        router.listen(NodeOutputEnded.class, (_, _) -> sent.add(END));
        pump.add(0, new RankStreams(null, first, firstErrors, new TestConduit(loop)));
        pump.add(1, new RankStreams(null, second, null, new TestConduit(loop)));
    }

    @Test
    void linesGoAtOnceAndWhole() {
        write(first, "left", 50);
        write(second, "a\nb\nc", 0);
        write(firstErrors, "oops\n", 0);
        write(first, "right\n", 0);
        assertThat(sent).containsExactly("1:a\nb\n", "0!oops\n", "0:leftright\n");
    }

    @Test
    void aPartialLineGoes150MsAfterItsFirstByte() {
        write(first, "1%\r", 100);
        write(first, "2%\r", 49);
        assertThat(sent).isEmpty();
        loop.advance(Duration.ofMillis(1));
        assertThat(sent).containsExactly("0:1%\r2%\r");
    }

    @Test
    void whatATerminalShowsDoesNotWait() {
        TestConduit terminal = new TestConduit(loop);
        pump.addTerminal(2, terminal);
        write(terminal, "a\r\n(gdb) ", 0);
        assertThat(sent).containsExactly("2!a\r\n(gdb) ");
    }

    @Test
    void eachLineHasItsOwnAge() {
        write(first, "a", 100);
        write(first, "\nb", 149);
        assertThat(sent).containsExactly("0:a\n");
    }

    @Test
    void anOldLineWaitsForWhatCanStillBeRead() {
        loop.after(LINE_WAIT, () -> first.feed(Bytes.utf8("right\n")));
        write(first, "left", 150);
        assertThat(sent).containsExactly("0:leftright\n");
    }

    @Test
    void aPartialLineGoesOnceItIsAMebibyteLong() {
        write(first, "x".repeat((1 << 20) - 1), 0);
        assertThat(sent).isEmpty();
        write(first, "x", 0);
        assertThat(sent).extracting(String::length).containsExactly(2 + (1 << 20));
    }

    @Test
    void timeSpentStalledDoesNotAgeALine() {
        write(first, "left", 100);
        useUpCredit();
        loop.advance(Duration.ofMinutes(1));
        grantCredit();
        loop.advance(Duration.ofMillis(149));
        assertThat(sent).isEmpty();
        write(first, "right\n", 0);
        assertThat(sent).containsExactly("0:leftright\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "."})
    void aNeighbourThatTakesAllTheCreditDoesNotHoldBackAPrompt(String more) {
        write(first, "value? ", 0);
        assertThat(sentBesideAFlood(more)).anyMatch(message -> message.startsWith("0:value? "));
    }

    @Test
    void aLineWhoseWriterIsBlockedAtEachStallStaysWhole() {
        write(first, "left", 0);
        assertThat(sentBesideAFlood("x".repeat(4096))).isEmpty();
    }

    /** For a second the neighbour uses up each grant at once, while the first rank adds to its line. */
    private List<String> sentBesideAFlood(String more) {
        write(second, "\n".repeat(WINDOW), 0);
        for (int i = 0; i < 10; i++) {
            write(first, more, 50);
            write(second, "\n".repeat(WINDOW), 50);
            sent.removeIf(message -> message.startsWith("1:"));
            grantCredit(WINDOW + OutputData.OVERHEAD);
        }
        return sent.stream().filter(message -> message.startsWith("0:")).toList();
    }

    @Test
    void theEndWaitsForCreditAndFollowsAllOutputEvenOfPipesThatStayOpen() {
        useUpCredit();
        write(first, "a\nb", 0);
        pump.finish();
        loop.advance(Duration.ofMinutes(1));
        assertThat(sent).isEmpty();
        grantCredit();
        loop.settle();
        assertThat(sent).containsExactly("0:a\n", "0:b", END);
    }

    @Test
    void aStreamThatEndsGivesUpItsPartialLine() {
        first.endInput();
        write(first, "last", 0);
        assertThat(sent).containsExactly("0:last");
    }

    private void write(TestConduit pipe, String text, int thenWaitMs) {
        pipe.feed(Bytes.utf8(text));
        loop.advance(Duration.ofMillis(thenWaitMs));
    }

    private void useUpCredit() {
        write(second, "\n".repeat(WINDOW), 0);
        sent.clear();
    }

    private void grantCredit() {
        grantCredit(WINDOW);
    }

    private void grantCredit(int bytes) {
        granted += bytes;
        router.sendToHead(new OutputCredit(granted));
    }
}
