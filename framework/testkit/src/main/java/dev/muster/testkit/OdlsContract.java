package dev.muster.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Provides;
import dev.muster.core.Ranges;
import dev.muster.odls.Conditions;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.odls.WrappingOdls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every odls component that starts real processes must do. */
public abstract class OdlsContract extends EdgeContract {
    private static final Duration LONG = Duration.ofHours(1);

    protected final RankRecorder heard = new RankRecorder();
    private @Nullable LocalRanks launched;

    protected OdlsContract() {}

    protected abstract Odls component();

    protected Conditions conditions() {
        return new Conditions(
                "contract-" + ProcessHandle.current().pid(), 0022, Map.of(), OptionalInt.empty(), false, Duration.ZERO);
    }

    /** Each has its number in {@code $RANK}, and starts in {@code /usr}. */
    protected final RankSpec rank(int rank, RankSpec.Input input, String... command) {
        Environment environment = new Environment()
                .set("PATH", "/usr/bin:/bin")
                .set("RANK", rank)
                .set("MUSTER_JOB", conditions().job());
        return new RankSpec(
                rank,
                Stream.of(command).map(Bytes::latin1).toList(),
                environment,
                Bytes.utf8("/usr"),
                true,
                input,
                Ranges.NONE);
    }

    protected final RankSpec script(int rank, String script) {
        return rank(rank, RankSpec.Input.EMPTY, "sh", "-c", script);
    }

    protected final LocalRanks launch(Conditions conditions, RankSpec... ranks) {
        LocalRanks local = withSpawn(component()).launch(node(), conditions, List.of(ranks), heard);
        launched = local;
        assertThat(heard.started.size() + heard.notStarted.size())
                .as("calls from inside launch")
                .isZero();
        runUntil(() -> heard.started.size() + heard.notStarted.size() == ranks.length);
        return local;
    }

    private static Odls withSpawn(Odls component) {
        if (!(component instanceof WrappingOdls wrapper)) {
            return component;
        }
        for (ServiceLoader.Provider<Component> provider :
                ServiceLoader.load(Component.class).stream().toList()) {
            Provides declared = provider.type().getAnnotation(Provides.class);
            if (declared != null
                    && declared.framework().equals(Odls.FRAMEWORK)
                    && declared.name().equals("spawn")) {
                return wrapper.around((Odls) provider.get());
            }
        }
        throw new AssertionError("a WrappingOdls needs muster-odls-spawn among its tests' dependencies");
    }

    protected final String wholeOutput(int rank) {
        runUntil(() -> heard.rank(rank).output().hasEnded()
                && heard.rank(rank).errors().hasEnded());
        return heard.rank(rank).output().text();
    }

    private String firstLine(int rank) {
        runUntil(() -> heard.rank(rank).output().text().endsWith("\n"));
        return heard.rank(rank).output().text().strip();
    }

    private void end(LocalRanks ranks, Duration patience, Duration grace) {
        ranks.end(patience, grace);
        runUntil(heard::isGone);
    }

    @AfterEach
    protected final void endWhatIsLeft() {
        if (launched != null) {
            end(launched, Duration.ZERO, Duration.ZERO);
        }
        heard.closeStreams();
    }

    @Test
    public void aRankGetsItsArgumentsVariablesAndFolder() {
        String script = "printf '<%s>' \"$@\" $RANK \"$(pwd)\" \"$(cat)\" $$; echo oops >&2";
        launch(conditions(), rank(7, RankSpec.Input.EMPTY, "sh", "-c", script, "sh", "a b", "", "\377*"));
        assertThat(wholeOutput(7))
                .isEqualTo("<a b><><\377*><7></usr><><" + heard.rank(7).pid() + ">");
        assertThat(heard.rank(7).errors().text()).isEqualTo("oops\n");
    }

    @Test
    public void forwardedInputAndDescriptorThreeAreConnected() {
        launch(conditions(), rank(0, RankSpec.Input.FORWARDED, "sh", "-c", "cat >&3; read -r reply <&3; echo $reply"));
        RankStreams streams = heard.rank(0).streams();
        Transcript pmi = new Transcript(streams.pmi());
        Conduit input = requireNonNull(streams.input());
        input.write(Bytes.utf8("question"));
        input.closeOutput();
        runUntil(() -> pmi.text().equals("question"));
        streams.pmi().write(Bytes.utf8("answer\n"));
        assertThat(wholeOutput(0)).isEqualTo("answer\n");
    }

    @Test
    public void anExitIsToldFromADeathBySignal() {
        launch(conditions(), script(0, "true"), script(1, "exit 143"), script(2, "kill -TERM $$"));
        runUntil(() -> heard.exits.size() == 3);
        assertThat(List.of(heard.status(0), heard.status(1), heard.status(2))).containsExactly(0, 143, 143);
        assertThat(requireNonNull(heard.exits.get(1)).how()).doesNotContain("SIGTERM");
        assertThat(requireNonNull(heard.exits.get(2)).how()).contains("SIGTERM");
        assertThat(heard.isGone()).as("gone before end").isFalse();
    }

    @Test
    public void aProgramThatCannotStartGetsTheShellsStatus(@TempDir Path folder) throws IOException {
        String data = Files.writeString(folder.resolve("data"), "text").toString();
        launch(conditions(), rank(0, RankSpec.Input.EMPTY, "no-such-program"), rank(1, RankSpec.Input.EMPTY, data));
        assertThat(heard.notStarted.get(0))
                .startsWith("127 ")
                .contains("no-such-program")
                .hasLineCount(2);
        assertThat(heard.notStarted.get(1)).startsWith("126 ").contains(data).hasLineCount(2);
    }

    @Test
    public void endingTerminatesRanksAndWhatTheyLeftBehind() {
        LocalRanks ranks = launch(conditions(), script(0, "exec sleep 100"), script(1, "sleep 100 & echo $!"));
        long orphan = Long.parseLong(firstLine(1));
        runUntil(() -> heard.exits.containsKey(1) && isRunning(orphan));
        end(ranks, Duration.ZERO, LONG);
        assertThat(heard.status(0)).isEqualTo(143);
        assertThat(isRunning(orphan)).isFalse();
    }

    @Test
    public void aRankThatOutlivesSigtermIsKilledOnceTheGraceIsCutShort() {
        LocalRanks ranks =
                launch(conditions(), script(0, "trap 'echo no' TERM; echo up; while :; do sleep 1 & wait; done"));
        firstLine(0);
        ranks.end(Duration.ZERO, LONG);
        runUntil(() -> heard.rank(0).output().text().contains("no"));
        assertThat(heard.exits).isEmpty();
        end(ranks, Duration.ZERO, Duration.ZERO);
        assertThat(heard.status(0)).isEqualTo(137);
    }

    @Test
    public void patienceLetsARankEndByItself() {
        end(launch(conditions(), script(0, "sleep 0.2; exit 3")), LONG, Duration.ZERO);
        assertThat(heard.status(0)).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"USR1", "USR2"})
    public void aSignalReachesEveryRank(RankSignal signal) {
        String script = "trap 'exit 42' " + signal + "; echo up; while :; do sleep 1 & wait; done";
        LocalRanks ranks = launch(conditions(), script(0, script), script(1, script));
        firstLine(0);
        firstLine(1);
        ranks.signal(signal);
        runUntil(() -> heard.exits.size() == 2);
        assertThat(heard.exits.values()).extracting(Exit::status).containsOnly(42);
    }

    @Test
    public void ranksCanBeStoppedTogetherOrAloneAndStillBeEnded() {
        LocalRanks ranks = launch(conditions(), script(0, "exec sleep 100"), script(1, "exec sleep 100"));
        ranks.signal(RankSignal.STOP);
        runUntil(() -> stopped(ranks).equals(Set.of(0, 1)));
        ranks.signal(RankSignal.CONT);
        runUntil(() -> stopped(ranks).isEmpty());
        ranks.freeze(1);
        runUntil(() -> stopped(ranks).equals(Set.of(1)));
        end(ranks, Duration.ZERO, LONG);
        assertThat(heard.exits.values()).extracting(Exit::status).containsOnly(143);
        assertThat(ranks.usage()).isEmpty();
    }

    private static Set<Integer> stopped(LocalRanks ranks) {
        return ranks.usage().entrySet().stream()
                .filter(rank -> rank.getValue().stopped())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
