package dev.muster.runtime.terminal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.odls.Conditions;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.LoneRouter;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.testkit.RankRecorder;
import dev.muster.testkit.TestConduit;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The head's and the daemon's side of a terminal, connected to each other. */
class TerminalEndsTest implements TerminalAccess {
    private final VirtualLoop loop = new VirtualLoop();
    private final List<String> events = new ArrayList<>();
    private final List<String> said = new ArrayList<>();
    private final TestConduit pty = new TestConduit(loop);
    private boolean interrupted;
    private final HeadTerminal head = new HeadTerminal(
            loop, 1, this, said::add, (status, why) -> events.add(status + " " + why), () -> interrupted);
    private @Nullable Listener user;

    /** In the keys, ^ stands for Ctrl-], and a space for the end of one read. */
    @ParameterizedTest
    @CsvSource({"aq,aq,0", "a^q,a,1", "a^ q,a,1", "^ ^ q,^q,0", "^x,^x,0", "^^^q,^,1", "^q^q,'',2", "a^,a,0"})
    void theEscapeEndsTheJobAndOtherKeysReachTheRank(String typed, String forRank, int ends) {
        start();
        for (String keys : typed.split(" ", -1)) {
            type(keys.replace('^', '\035'));
        }
        loop.settle();
        assertThat(pty.takeWritten().toString()).isEqualTo(forRank.replace('^', '\035'));
        assertThat(events)
                .filteredOn("130 the job was ended by Ctrl-] q"::equals)
                .hasSize(ends);
    }

    @Test
    void theRankHasTheTerminalOnlyWhileItRuns() {
        NodeTerminal node = launch();
        loop.settle();
        assertThat(events).isEmpty();
        open(node);
        requireNonNull(user).resized(0x78_001E);
        loop.settle();
        node.closed();
        loop.settle();
        type("late");
        head.release();
        loop.settle();
        assertThat(events).containsExactly("take", "size 78001e", "release");
        assertThat(pty.takeWritten().isEmpty()).isTrue();
        assertThat(said).containsExactly("rank 1 on node1 has the terminal; Ctrl-] q ends the job");
    }

    @Test
    void aLateWordOfTheFormerLaunchLeavesTheRestartedRankItsTerminal() {
        NodeTerminal former = start();
        start();
        former.closed();
        loop.settle();
        assertThat(events).containsExactly("take", "release", "take");
    }

    @Test
    void onlyTheLossOfTheRanksOwnDaemonGivesItBack() {
        start();
        head.lost(Router.HEAD + 1);
        assertThat(events).containsExactly("take");
        head.lost(Router.HEAD);
        assertThat(events).containsExactly("take", "release");
    }

    @Test
    void keysPastTheLimitAreDroppedWithOneWarningAndTheEscapeStillWorks() {
        start();
        type("x".repeat(HeadTerminal.MAX_WAITING_BYTES));
        type("y");
        type("z\035q");
        loop.settle();
        assertThat(pty.takeWritten().length()).isEqualTo(HeadTerminal.MAX_WAITING_BYTES);
        assertThat(said).filteredOn(line -> line.contains("keys are dropped")).hasSize(1);
        assertThat(events).last().asString().startsWith("130 ");
        type("again");
        loop.settle();
        assertThat(pty.takeWritten()).hasToString("again");
    }

    @ParameterizedTest
    @CsvSource({"false,129 gone", "true,take"})
    void aHangUpEndsTheJobUnlessASignalHas(boolean signalled, String last) {
        start();
        requireNonNull(user).lost("gone");
        interrupted = signalled;
        loop.advance(HeadTerminal.TIME_FOR_SIGHUP);
        assertThat(events).last().isEqualTo(last);
    }

    @Test
    void aRankThatExitsJustAfterAHangUpDoesNotHideIt() {
        NodeTerminal node = start();
        requireNonNull(user).lost("gone");
        node.closed();
        loop.settle();
        loop.advance(HeadTerminal.TIME_FOR_SIGHUP);
        assertThat(events).containsExactly("take", "129 gone", "release");
    }

    @Test
    void anOdlsThatKnowsNoTerminalIsRefused() {
        Odls released = (_, _, _, _) -> {
            throw new AssertionError("a rank was started");
        };
        Conditions conditions = new Conditions("job", 0, Map.of(), OptionalInt.empty(), false, Duration.ZERO);
        RankSpec rank = new RankSpec(
                1, List.of(), new Environment(), Bytes.utf8("/"), false, RankSpec.Input.FORWARDED, Ranges.NONE);
        NodeTerminal node = launch();
        assertThatThrownBy(() -> node.around(released)
                        .launch(new TestNode(0, loop), conditions, List.of(rank), new RankRecorder()))
                .hasMessageContaining("cannot give a rank a terminal");
        assertThatThrownBy(() -> node.opened(new RankStreams(pty, pty, null, pty)))
                .hasMessageContaining("rank 1 was started without the terminal");
    }

    private NodeTerminal launch() {
        TypedMessenger channel = LoneRouter.on(loop);
        head.follow(channel, Router.HEAD, "node1");
        return new NodeTerminal(channel, new LaunchSpec.Streams(Ranges.NONE, false, 0, false, 1, size(), modes()));
    }

    private void open(NodeTerminal node) {
        node.onResize(size -> events.add("size " + Integer.toHexString(size)));
        node.opened(new RankStreams(pty, pty, null, new TestConduit(loop)));
        loop.settle();
    }

    private NodeTerminal start() {
        NodeTerminal node = launch();
        open(node);
        return node;
    }

    private void type(String keys) {
        requireNonNull(user).typed(Bytes.latin1(keys));
    }

    @Override
    public int size() {
        return 0;
    }

    @Override
    public Bytes modes() {
        return Bytes.EMPTY;
    }

    @Override
    public void take(Listener listener) {
        user = listener;
        events.add("take");
    }

    @Override
    public void show(Bytes data, Runnable written) {
        loop.post(written);
    }

    @Override
    public void release() {
        events.add("release");
    }
}
