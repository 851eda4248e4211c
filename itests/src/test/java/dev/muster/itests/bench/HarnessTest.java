package dev.muster.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark counts a run only if it ended and was right. */
class HarnessTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final Outcome HUNG = new Outcome.Hung();
    private static final Outcome WRONG = new Outcome.Wrong("status 1");

    @TempDir
    Path folder;

    private final List<String> ran = new ArrayList<>();
    private final List<String> complaints = new ArrayList<>();

    @Test
    void mediansLeaveOutTheWarmUpAndRunsThatHungOrWereWrong() throws Exception {
        Contest contest = hold(
                new Target.Ratio(0.5, "b"),
                4,
                Map.of(
                        "a", List.of(ms(900), ms(10), ms(40), ms(20), ms(30)),
                        "b", List.of(ms(900), ms(40), HUNG, WRONG, ms(60))));
        List<String> rows = new ArrayList<>();
        new Table(rows::add).add(contest);

        assertThat(rows)
                .endsWith(
                        "| work | a | 25 |  | at most 0.5 x b | met | 1 | 2 | 4 | 0 | 0 |",
                        "|  | b | 50 | **0.50** |  |  | 1 | 2 | 2 | 1 | 1 |");
        assertThat(String.join("", ran)).isEqualTo("ab" + "ab" + "ba" + "ab" + "ba");
        assertThat(complaints).containsExactly("work: b hung: no end in 60 s", "work: b failed: status 1");
    }

    @Test
    void theSlowestWarmUpCanSetTheLimitAndAPartIsShownBesideTheWhole() throws Exception {
        Trial part = new Trial("a", "", _ -> true, "", Optional.of(_ -> 0));
        Iterator<Outcome> outcomes = List.of(ms(1000), ms(2000), new Outcome.Good(10, 70, 1, 2), HUNG)
                .iterator();
        Contest contest = new Contest(
                "work",
                new Target.Ratio(0.5, "b"),
                1,
                AMPLE,
                OptionalInt.of(3),
                List.of(new Contender("a", part, part), new Contender("b", part, part)));
        List<Long> limits = new ArrayList<>();
        contest.hold(
                OptionalInt.empty(),
                (_, limit) -> {
                    limits.add(limit.toSeconds());
                    return outcomes.next();
                },
                complaints::add);
        List<String> rows = new ArrayList<>();
        new Table(rows::add).add(contest);

        assertThat(limits).containsExactly(60L, 60L, 6L, 6L);
        assertThat(complaints).containsExactly("work: b hung: no end in 6 s");
        assertThat(rows).anyMatch(row -> row.startsWith("| the same runs, from start to end | a | 70 |"));
    }

    @Test
    void aPeerThatKeepsFailingIsDroppedAndTheFastestOtherIsTheTarget() throws Exception {
        Contest contest = hold(
                new Target.Fastest(),
                5,
                Map.of(
                        "a", Collections.nCopies(6, ms(30)),
                        "b", List.of(ms(1), HUNG, WRONG, HUNG),
                        "c", Collections.nCopies(6, ms(40)),
                        "d", Collections.nCopies(6, ms(20))));

        assertThat(contest.contenders().get(1).isDropped()).isTrue();
        assertThat(contest.peer().orElseThrow().name).isEqualTo("d");
        assertThat(contest.verdict()).isEqualTo("missed");
    }

    @Test
    void noTargetIsMetAfterAWrongWarmUpOrWithoutThePeersTime() throws Exception {
        Target target = new Target.Ratio(1, "b");
        assertThat(hold(target, 1, Map.of("a", List.of(WRONG, ms(1)), "b", List.of(ms(9), ms(9))))
                        .verdict())
                .isEqualTo("missed: failed runs");
        assertThat(hold(target, 1, Map.of("a", List.of(ms(1), ms(1)), "b", List.of(ms(9), HUNG)))
                        .verdict())
                .startsWith("unknown");
    }

    @Test
    void aBadStatusOrAMissingRankIsWrong() throws Exception {
        assertThat(isGood(Trial.rollCall("seq 0 11", 12))).isTrue();
        assertThat(isGood(Trial.rollCall("seq 0 10", 12))).isFalse();
        assertThat(isGood(new Trial("false", "wc -c", "0"::equals))).isFalse();
    }

    @Test
    void lostSplitOrMistaggedLinesAreWrong() throws Exception {
        Lines lines = Lines.in(folder, 5).repeated(2);
        String plain = "sh -c " + Trial.quote("for r in 0 1 2 3; do " + lines.cat() + "; done");
        String tagged = "sh -c " + Trial.quote("for r in 0 1 2 3; do " + lines.cat() + " | sed \"s/^/[$r] /\"; done");

        assertThat(isGood(lines.counted(plain))).isTrue();
        assertThat(isGood(lines.counted(plain + " | sed 3d"))).isFalse();
        assertThat(isGood(lines.inspected(plain))).isTrue();
        assertThat(isGood(lines.inspected(plain + " | sed '3s/z//; 4s/z/zz/'"))).isFalse();
        assertThat(isGood(lines.countedWithTags(tagged, "[0] ", true))).isTrue();
        assertThat(isGood(lines.countedWithTags(tagged + " | sed '3s/z/z[0] /'", "[0] ", true)))
                .isFalse();
        assertThat(isGood(lines.countedWithTags(plain, "[0] ", false))).isFalse();
        assertThat(isGood(lines.countedWithTags(tagged + " | sed '3s/z/z\\n[0] /'", "[0] ", false)))
                .isTrue();
        assertThat(isGood(lines.countedWithTags(tagged + " | sed 3d", "[0] ", false)))
                .isFalse();
        assertThat(isGood(lines.inspectedWithTags(tagged))).isTrue();
        assertThat(isGood(lines.inspectedWithTags(tagged + " | sed '3s/0/1/'"))).isFalse();
    }

    @Test
    void aRunPastItsLimitIsHung() throws Exception {
        assertThat(stopwatch().time(Trial.printing("sleep 20", ""), Duration.ofMillis(300)))
                .isEqualTo(HUNG);
    }

    @Test
    void whatARunLeftIsEndedAndWhatWasThereBeforeIsSpared() throws Exception {
        List<Process> onHosts = new ArrayList<>(List.of(new ProcessBuilder("sleep", "600").start()));
        try {
            Leftovers leftovers = new Leftovers(() -> onHosts.stream().map(Process::toHandle));
            onHosts.add(new ProcessBuilder("sleep", "600").start());
            Process run = new ProcessBuilder("sleep", "600").start();
            leftovers.endWith(run);

            assertThat(run.waitFor()).isEqualTo(143);
            assertThat(onHosts.getLast().waitFor()).isEqualTo(137);
            assertThat(onHosts.getFirst().isAlive()).isTrue();
        } finally {
            onHosts.forEach(Process::destroyForcibly);
        }
    }

    @Test
    void aLoopGivesTheMeanOfItsLaunchesAndIsWrongIfOneFails() throws Exception {
        String file = Trial.quote(folder.resolve("launches"));
        Outcome.Good run = (Outcome.Good) stopwatch().time(Trial.looped("echo >>" + file, 5), AMPLE);

        assertThat(folder.resolve("launches")).hasSize(5);
        assertThat(run.ms()).isEqualTo(run.wholeMs() / 5);
        assertThat(isGood(Trial.looped("((launch != 2))", 5))).isFalse();
    }

    @Test
    void aPeerThatHangsHasItsOwnLimitAndMayBeLeftOut() throws Exception {
        Trial trial = Trial.printing("", "");
        Contender hanging = new Contender("b", Optional.of(trial), trial, Optional.of(Duration.ofSeconds(3)));
        Contest contest = new Contest(
                "work",
                new Target.Ratio(1, "c"),
                1,
                AMPLE,
                List.of(new Contender("a", trial, trial), hanging, new Contender("c", trial, trial)));
        contest.hold(OptionalInt.empty(), (_, limit) -> limit.equals(AMPLE) ? ms(1) : HUNG, complaints::add);

        assertThat(complaints)
                .containsExactly("work: b hung in the warm-up: no end in 3 s", "work: b hung: no end in 3 s");
        assertThat(contest.verdict()).isEqualTo("met");
        assertThat(contest.withoutBystanders().contenders())
                .map(each -> each.name)
                .containsExactly("a", "c");
    }

    @Test
    void aServerOutlivesTheRunsUntilItIsStoppedOrItsClientHangs() throws Exception {
        Path pids = Files.writeString(folder.resolve("pids"), "");
        Leftovers leftovers = new Leftovers(() -> running(pids).stream());
        Servers servers = new Servers(leftovers, complaints::add);
        String start = "sleep 600 >/dev/null 2>&1 & echo $! >>" + Trial.quote(pids);
        try {
            ProcessHandle ours = servers.start(start, "exit 3").getFirst();
            servers.startForPeer(start, "client");
            ProcessHandle peers = running(pids).getLast();
            new Stopwatch(folder, leftovers).time(Trial.printing("true", ""), AMPLE);
            servers.renewAfterHang(Trial.printing("another", ""));
            assertThat(running(pids)).containsExactly(ours, peers);

            servers.renewAfterHang(Trial.printing("client -n 4", ""));
            assertThat(running(pids)).hasSize(2).contains(ours).doesNotContain(peers);
        } finally {
            servers.stop();
        }
        assertThat(running(pids)).isEmpty();
        assertThat(complaints).containsExactly("exit 3 ended with status 3");
    }

    @Test
    void aWarmJobMustHaveAllItsRanksAndHostsAndComeFromTheDvm() {
        Setup setup = new Setup(folder, folder, folder);
        Trial trial = new Dvm(setup, "name", List.of(ProcessHandle.current())).rollCall("", 2, 2);
        Predicate<String> passes = out -> trial.check()
                .test(out.replace("DVM", Long.toString(ProcessHandle.current().pid())));

        assertThat(passes).accepts("1 b DVM\n0 a DVM");
        assertThat(passes).rejects("", "0 a DVM", "0 a DVM\n0 b DVM", "0 a DVM\n1 a DVM", "0 a DVM\n1 b 0");
        assertThat(setup.isUsedBy(trial)).isTrue();
        assertThat(new Setup(folder.resolve("other"), folder, folder).isUsedBy(trial))
                .isFalse();
    }

    @Test
    void everyTestOfASuiteMustPassAndUnderMusterHaveTheSameParent() throws Exception {
        TestSuites suites = new TestSuites(new Setup(folder, folder, folder), OptionalInt.empty());
        Predicate<String> whole = suites.suite("", "check", 2).check();
        Predicate<String> warm = suites.withOneParent("", "", "check").check();
        String both = "1: ok size=2 nodes=1\n2: ok size=2 nodes=1\n";

        assertThat(whole).accepts(both).rejects("", "1: ok size=2 nodes=1\n2: ok size=1 nodes=1");
        assertThat(warm).accepts(both + "1: parent 7\n2: parent 7").rejects(both, both + "1: parent 7\n2: parent 8");
    }

    @Test
    void readsTheCommandLine() {
        assertThat(Options.parse("Remote-Tagged", "--rounds=3", "true"))
                .isEqualTo(new Options(
                        OptionalInt.of(3),
                        OptionalInt.empty(),
                        Optional.empty(),
                        Optional.empty(),
                        Set.of(Work.TRUE, Work.REMOTE_TAGGED),
                        Set.of()));
        assertThat(Options.parse().works()).contains(Work.CTEST).doesNotContain(Work.SOAK);
        assertThat(Options.parse("soak", "--jobs=200000").jobs()).hasValue(200_000);
        assertThatThrownBy(() -> Options.parse("true", "--jobs", "5")).hasMessageStartingWith("--jobs is only for");
        Options targets = Options.parse("targets", "ssh");
        assertThat(targets.works()).isEqualTo(Work.TARGETS);
        assertThat(targets.brief()).contains(Work.OUTPUT).doesNotContain(Work.SSH);
        assertThatThrownBy(() -> Options.parse("ture"))
                .hasMessageStartingWith("there is no work 'ture'; the works are true,");
        assertThatThrownBy(() -> Options.parse("--rounds", "0")).hasMessageContaining("from 1 to");
        assertThatThrownBy(() -> Options.parse("--muster", folder.toString())).hasMessageContaining("bin/muster");
    }

    /** Each contender's first outcome is its warm-up's. */
    private Contest hold(Target target, int rounds, Map<String, List<Outcome>> outcomes) throws Exception {
        Map<String, Iterator<Outcome>> next = new HashMap<>();
        List<Contender> contenders = new ArrayList<>();
        new TreeMap<>(outcomes).forEach((name, own) -> {
            next.put(name, own.iterator());
            contenders.add(new Contender(name, Trial.printing(name, ""), Trial.printing(name, "")));
        });
        Contest contest = new Contest("work", target, rounds, AMPLE, contenders);
        contest.hold(
                OptionalInt.of(rounds),
                (trial, _) -> {
                    ran.add(trial.command());
                    return next.get(trial.command()).next();
                },
                complaints::add);
        return contest;
    }

    private static List<ProcessHandle> running(Path pids) {
        try {
            return Files.readAllLines(pids).stream()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                    .filter(process -> process.info().command().isPresent())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Outcome ms(double ms) {
        return new Outcome.Good(ms, ms, 1, 2);
    }

    private boolean isGood(Trial trial) throws Exception {
        return stopwatch().time(trial, AMPLE) instanceof Outcome.Good;
    }

    private Stopwatch stopwatch() {
        return new Stopwatch(folder, new Leftovers(Stream::empty));
    }
}
