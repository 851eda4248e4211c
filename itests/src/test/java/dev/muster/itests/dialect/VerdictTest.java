package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
        Line line = new Line();
        line.add("-genv B 2 -envnone " + Line.PROGRAM + " p0");
        return new Verdict(Peer.INTEL, line, real, muster);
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

    @Test
    void eachDifferenceHasOneRowInTheManual() {
        List<String> rows = Run.read(Muster.ROOT.resolve("docs/dialects.md"))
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
