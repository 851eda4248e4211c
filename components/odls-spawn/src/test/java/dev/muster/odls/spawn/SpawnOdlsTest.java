package dev.muster.odls.spawn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.WorkerThread;
import dev.muster.testkit.OdlsContract;
import dev.muster.testkit.RankRecorder;
import dev.muster.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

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
