package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The comparison finds each kind of disagreement, and a listed difference excuses no more than its row says. */
class VerdictTest {
    private static final String RANK = "rank=0|program=p0|host=node1|cpus=0|folder=/a|B=2\n";
    private static final Answer RAN = answer(0, RANK, "");
    private static final Answer REFUSED = answer(125, "", "muster: too few slots");

    private static Answer answer(int status, String ranks, String message) {
        return Answer.parse(Answer.text(status, ranks, message));
    }

    private static Verdict verdict(Answer real, Answer muster) {
        return verdict(Peer.INTEL, "-genv B 2 -envnone " + Line.PROGRAM + " p0", real, muster);
    }

    private static Verdict verdict(Peer peer, String arguments, Answer real, Answer muster) {
        Line line = new Line();
        line.add(arguments);
        return new Verdict(peer, line, real, muster);
    }

    @Test
    void theSameRanksAgreeAndSoDoTwoRefusals() {
        assertThat(verdict(RAN, RAN)).matches(Verdict::agreed).matches(verdict -> !verdict.disagreed());
        assertThat(verdict(answer(1, "", "no"), REFUSED))
                .matches(Verdict::bothRefused)
                .matches(verdict -> !verdict.disagreed());
    }

    @Test
    void anyOtherFieldCountOrOutcomeIsADisagreement() {
        assertThat(List.of(
                        verdict(RAN, answer(0, RANK.replace("node1", "node2"), "")),
                        verdict(RAN, answer(0, RANK.replace("cpus=0", "cpus=1"), "")),
                        verdict(RAN, answer(0, RANK.replace("/a", "/b"), "")),
                        verdict(RAN, answer(0, RANK + RANK, "")),
                        verdict(RAN, answer(0, "", "")),
                        verdict(RAN, answer(1, RANK, "")),
                        verdict(RAN, REFUSED),
                        verdict(REFUSED, RAN),
                        verdict(REFUSED, answer(1, "", "no Java")),
                        verdict(REFUSED, answer(124, "", "")),
                        verdict(answer(139, "", ""), answer(125, "", "muster: internal error"))))
                .allMatch(Verdict::disagreed);
    }

    @Test
    void aListedDifferenceHidesNoOtherMismatchOfItsLine() {
        String unset = RANK.replace("B=2", "B=(unset)");
        Verdict listed = verdict(answer(0, unset, ""), RAN);
        Verdict more = verdict(answer(0, unset.replace("/a", "/b"), ""), RAN);
        assertThat(Comparison.summary(Map.of(Peer.INTEL, List.of(listed, more))))
                .contains("| intel | 2 | 0 | 0 | 1 | 1 |", "1  leave the variables of `-genv`");
        assertThat(more.toString()).contains("folder [/b]", "folder [/a]");
    }

    /** Each rank is PROGRAM/HOST/CPUS, and * stands for all CPUs. */
    private static Answer placed(String ranks) {
        String[] each = ranks.replace("*", AskedCpus.ALL).split(" ", -1);
        String seen = IntStream.range(0, each.length)
                .mapToObj(rank ->
                        "rank=" + rank + each[rank].replaceFirst("(.*)/(.*)/(.*)", "|program=$1|host=$2|cpus=$3\n"))
                .collect(Collectors.joining());
        return answer(0, seen, "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            OMPI5 | -H a:1,b:1 --oversubscribe | p0/a/* p0/a/* | p0/a/* p0/b/* | p0/b/* p0/b/*
            OMPI4 | -H a:1,b:1,c:1 --oversubscribe p0 : p1 | p0/a/* p1/a/* | p0/a/* p1/b/* | p0/a/* p1/c/*
            OMPI5 | -H a:2 --oversubscribe --mca rmaps_default_mapping_policy ppr:1:node | p0/a/0 | p0/a/* | p0/a/1
            OMPI4 | -H a --map-by seq | p0/a/* | p0/a/0 | p0/a/1
            INTEL | -genv I_MPI_PIN_PROCESSOR_LIST '1,0' | p0/a/* | p0/a/1 | p0/a/0
            INTEL | -genv I_MPI_PIN_DOMAIN '[0x2,0x1]' | p0/a/0 p0/a/1 p0/a/0 | p0/a/1 p0/a/0 p0/a/1 | p0/a/1 p0/a/1 p0/a/1
            INTEL | -genv I_MPI_PIN_DOMAIN 'numa' -genv I_MPI_PIN_ORDER 'scatter' | p0/a/0 | p0/a/* | p0/a/1
            """)
    void aRowExcusesOnlyWhatItPromisesOfMuster(Peer peer, String line, String real, String promised, String other) {
        assertThat(verdict(peer, line, placed(real), placed(promised)).listedDifference())
                .isPresent();
        assertThat(verdict(peer, line, placed(real), placed(other))).matches(Verdict::disagreed);
    }

    @Test
    void theRowsOnOverfullHostsDoNotExcuseAJobThatFits() {
        Answer both = placed("p0/a/0 p0/a/1");
        String policy = "-H a:2 --oversubscribe --mca rmaps_default_mapping_policy core";
        assertThat(List.of(
                        verdict(Peer.OMPI5, "-H a:2,b:2 --oversubscribe", both, placed("p0/a/0 p0/b/0")),
                        verdict(Peer.OMPI5, policy, both, placed("p0/a/* p0/a/*"))))
                .allMatch(Verdict::disagreed);
    }

    @Test
    void aPatternMayBeRefusedOnlyForAHostWithTooFewSlots() {
        Answer refused = answer(125, "", "muster: too few slots: 2 ranks to place\n  a: 1 slot");
        Answer real = placed("p0/a/0 p0/b/0");
        assertThat(verdict(Peer.OMPI5, "-H a,b --map-by ppr:2:node", real, refused)
                        .listedDifference())
                .isPresent();
        assertThat(verdict(Peer.OMPI5, "-H a,b --map-by ppr:1:node", real, refused))
                .matches(Verdict::disagreed);
    }

    @Test
    void aRunOfFiftyLinesFailsIfUnderAThirdAgree() {
        assertThat(Comparison.passes(run(17, 33))).isTrue();
        assertThat(Comparison.passes(run(16, 34))).isFalse();
        assertThat(Comparison.passes(run(0, 49))).isTrue();
    }

    private static List<Verdict> run(int agreed, int refused) {
        return Stream.concat(
                        Collections.nCopies(agreed, verdict(RAN, RAN)).stream(),
                        Collections.nCopies(refused, verdict(REFUSED, REFUSED)).stream())
                .toList();
    }

    @Test
    void eachDifferenceHasOneRowInTheManual() {
        List<String> rows = Run.read(Muster.ROOT.resolve("docs/reference/dialects.md"))
                .lines()
                .filter(line -> line.startsWith("| "))
                .toList();
        assertThat(Difference.ALL)
                .allSatisfy(difference -> assertThat(rows.stream().filter(row -> row.contains(difference.words())))
                        .as(difference.words())
                        .hasSize(1));
    }

    @ParameterizedTest
    @EnumSource
    void aSeedGivesTheSameLinesEachTimeAndTheyVary(Peer peer) {
        assertThat(lines(peer, 1)).isEqualTo(lines(peer, 1)).isNotEqualTo(lines(peer, 2));
        assertThat(lines(peer, 1).stream().distinct()).hasSizeGreaterThan(95);
    }

    private static List<String> lines(Peer peer, long seed) {
        return IntStream.range(0, 100)
                .mapToObj(number -> peer.draw(seed, number).script(""))
                .toList();
    }
}
