package dev.muster.odls.spawn;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankTerminal;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.WorkerThread;
import dev.muster.testkit.OdlsContract;
import dev.muster.testkit.RankRecorder;
import dev.muster.testkit.TestNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SpawnOdlsTest extends OdlsContract {
    private static final Guardian GUARDIAN = new Guardian();

    private final EpollLoop loop = new EpollLoop();
    private final TestNode node = new TestNode(0, loop)
            .withVariable("HOME", "/etc")
            .withFacility(loop)
            .withFacility(GUARDIAN)
            .withFacility(new WorkerThread("spawner", loop));

    @AfterAll
    static void dismissTheGuardian() {
        GUARDIAN.close();
    }

    @Override
    protected Odls component() {
        return new SpawnOdls();
    }

    @Override
    protected Node node() {
        return node;
    }

    @Override
    protected void runFor(Duration span) {
        loop.after(span, loop::stop);
        loop.run();
    }

    /** The loop does not run until the signal has been sent, so it cannot have heard of the rank. */
    @Test
    @Timeout(60)
    void aSignalReachesARankThatHasOnlyJustStarted(@TempDir Path folder) throws InterruptedException {
        Path up = folder.resolve("up");
        RankSpec rank = script(0, "trap 'exit 42' USR1; : >'" + up + "'; sleep 20 & wait; exit 1");
        LocalRanks ranks = component().launch(node, conditions(), List.of(rank), heard);
        while (!Files.exists(up)) {
            Thread.sleep(5);
        }
        ranks.signal(RankSignal.USR1);
        runUntil(() -> heard.exits.size() == 1);
        assertThat(heard.status(0)).isEqualTo(42);
        ranks.end(Duration.ZERO, Duration.ZERO);
        runUntil(heard::isGone);
    }

    private RankSpec inMissingFolder(int rank, boolean required) {
        RankSpec plain = script(rank, "pwd");
        return new RankSpec(
                rank,
                plain.command(),
                plain.environment(),
                Bytes.utf8("/no/such"),
                required,
                plain.input(),
                Ranges.NONE);
    }

    @Test
    void oneRankHasAControllingTerminalThatOutlastsItsStreams() {
        AtomicReference<IntConsumer> resize = new AtomicReference<>();
        RankTerminal terminal = new RankTerminal() {
            @Override
            public int rank() {
                return 1;
            }

            @Override
            public int size() {
                return 100 << 16 | 24;
            }

            @Override
            public Bytes modes() {
                return Bytes.EMPTY;
            }

            @Override
            public void onResize(IntConsumer setter) {
                resize.set(setter);
            }
        };
        String script =
                "exec </dev/null >&0 2>&0; size() { stty size </dev/tty >/dev/tty; }; sleep 0.1; size || exit 9;"
                        + " read -r _ </dev/tty; size; exec sleep 600";
        LocalRanks ranks = component()
                .withTerminal(terminal)
                .launch(node, conditions(), List.of(script(0, script), script(1, script)), heard);
        runUntil(() ->
                heard.started.containsKey(1) && heard.rank(1).output().text().equals("24 100\r\n"));
        Conduit keys = requireNonNull(heard.rank(1).streams().input());
        requireNonNull(resize.get()).accept(120 << 16 | 30);
        keys.write(Bytes.utf8("\r"));
        runUntil(() -> heard.rank(1).output().text().endsWith("30 120\r\n"));
        keys.write(Bytes.utf8("\003"));
        runUntil(() -> heard.exits.size() == 2);
        assertThat(List.of(heard.status(0), heard.status(1))).containsExactly(9, 130);
        ranks.end(Duration.ZERO, Duration.ZERO);
        runUntil(heard::isGone);
    }

    @Test
    void ranksRunUnderTheJobsConditions() {
        Conditions conditions = new Conditions(
                conditions().job(),
                0027,
                Map.of("OPEN_FILES", 200L),
                OptionalInt.of(132 << 16 | 43),
                true,
                Duration.ZERO);
        launch(conditions, script(0, "echo $(umask) $(ulimit -n) $(stty size <&2) >&2"));
        assertThat(wholeOutput(0)).isEqualTo("0027 200 43 132\n");
        assertThat(heard.rank(0).streams().errors()).isNull();
    }

    @Test
    void aRankLeadsItsOwnSessionAndInheritsNoOtherDescriptor() {
        launch(conditions(), script(0, "cut -d' ' -f6 /proc/$$/stat; ls /proc/$$/fd; true"));
        assertThat(wholeOutput(0)).isEqualTo(heard.rank(0).pid() + "\n0\n1\n2\n3\n");
    }

    @Test
    void aMissingFolderGivesWayToHomeWithOneWarning() {
        launch(conditions(), inMissingFolder(0, false), inMissingFolder(1, false));
        assertThat(wholeOutput(1)).isEqualTo("/etc\n");
        assertThat(heard.warnings).singleElement().asString().contains("/no/such", "/etc");
    }

    @Test
    void aMissingFolderThatTheUserNamedIsAnError() {
        launch(conditions(), inMissingFolder(0, true));
        assertThat(heard.notStarted.get(0)).startsWith("125 the folder /no/such");
    }

    @Test
    void aJobThatIsLaunchedMeanwhileLeavesTheConditionsOfOneThatIsStarting() {
        RankRecorder other = new RankRecorder();
        RankSpec[] ranks =
                IntStream.range(0, 24).mapToObj(rank -> script(rank, "umask")).toArray(RankSpec[]::new);
        List<LocalRanks> second = new ArrayList<>();
        loop.post(() -> second.add(component().launch(node, withUmask(0077), List.of(script(0, "umask")), other)));
        launch(withUmask(0027), ranks);

        assertThat(IntStream.range(0, ranks.length).mapToObj(this::wholeOutput)).containsOnly("0027\n");
        runUntil(() -> other.started.size() == 1 && other.rank(0).output().hasEnded());
        assertThat(other.rank(0).output().text()).isEqualTo("0077\n");
        second.getFirst().end(Duration.ZERO, Duration.ZERO);
        runUntil(other::isGone);
        other.closeStreams();
    }

    private Conditions withUmask(int umask) {
        return new Conditions(conditions().job(), umask, Map.of(), OptionalInt.empty(), false, Duration.ZERO);
    }
}
