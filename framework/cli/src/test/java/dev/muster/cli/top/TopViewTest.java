package dev.muster.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.server.top.JobLoad;
import dev.muster.server.top.RankLoad;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopViewTest {
    private final TopView view = new TopView(Order.ODD);
    private final SplittableRandom noise = new SplittableRandom(1);

    /** Node 40 is silent, a thousand ranks idle, and three others are odd in one way each. */
    private RankLoad rank(int rank) {
        String host = "node" + rank / 16;
        if (rank / 16 == 40) {
            return new RankLoad(1, rank, host, 0, RankLoad.SILENT, 0, 0, 0, 0);
        }
        return new RankLoad(
                1,
                rank,
                host,
                100_000 + rank,
                rank == 9001 ? "failed" : "running",
                rank / 1000 == 2 ? 0 : noise.nextDouble(92, 100),
                rank == 7777 ? 9L << 30 : noise.nextLong(480 << 20, 520 << 20),
                noise.nextDouble(100, 200),
                rank == 4242 ? 600 : noise.nextDouble(3));
    }

    private JobLoad job(String id, int size, String command) {
        return new JobLoad(
                id,
                "running",
                3723,
                command,
                "",
                IntStream.range(0, size).mapToObj(this::rank).toList());
    }

    private List<String> screen(int rows, int columns) {
        return view.lines(rows, columns).stream()
                .map(line -> line.replaceAll("\033\\[7?m", "").stripTrailing())
                .toList();
    }

    private List<String> firstWordsUnder(String heading, int rows) {
        return screen(rows, 80).stream()
                .dropWhile(line -> !line.startsWith(heading))
                .skip(1)
                .takeWhile(line -> line.matches("\\w+  .*"))
                .map(line -> line.split(" ", 2)[0])
                .toList();
    }

    @Test
    void tenThousandRanksShowTheirSpreadAndEachKindOfOutlierIn24Rows() {
        view.show(List.of(job("ab", 10_000, "./solver")));
        String screen = String.join("\n", screen(24, 80));

        assertThat(screen)
                .contains("job ab: running, 1:02:03, ./solver")
                .contains("10000 ranks on 625 nodes: 9983 running, 16 silent, 1 failed", "1 silent node: node40")
                .containsPattern("CPU +0% +9\\d% +100% .* low: ranks 2000-2999\n")
                .containsPattern("MEMORY +480 MB +500 MB +9.0 GB +4.8 TB +high: rank 7777\n")
                .containsPattern("OUTPUT .* MB/s\n")
                .containsPattern("QUIET .* 0:10:00 +high: rank 4242\n");
        assertThat(firstWordsUnder("NODE", 24)).startsWith("node40");
        assertThat(firstWordsUnder("RANK", 24)).contains("640", "9001", "2000", "7777", "4242");
        assertThat(view.plain().lines()).hasSizeLessThan(100);
    }

    @Test
    void everyWindowIsFitted() {
        for (List<JobLoad> jobs : List.of(
                List.<JobLoad>of(),
                List.of(job("a", 0, "x")),
                List.of(job("a", 1, "x")),
                List.of(job("a", 700, "\uD83D\uDE00".repeat(99))),
                List.of(job("a", 4, "x"), job("b", 0, "")))) {
            view.show(jobs);
            for (String key : List.of("g", "G", "n", "m", "n")) {
                view.pressed(key);
                for (int rows = 1; rows < 40; rows++) {
                    int columns = 3 * rows;
                    List<String> screen = screen(rows, columns);
                    assertThat(screen)
                            .hasSize(rows)
                            .allMatch(line -> line.codePoints().count() <= columns);
                    assertThat(screen.getLast().startsWith("q q")).isEqualTo(rows > 1);
                }
            }
        }
    }

    @Test
    void keysSortAndScroll() {
        view.show(List.of(job("ab", 10_000, "x")));
        view.pressed("m");
        assertThat(firstWordsUnder("RANK", 24)).startsWith("7777");
        assertThat(firstWordsUnder("NODE", 24)).startsWith("node486");
        view.pressed("r");
        view.pressed("\033[B");
        assertThat(firstWordsUnder("RANK", 24)).startsWith("1", "2");
        view.pressed("G");
        assertThat(firstWordsUnder("RANK", 24)).endsWith("9998", "9999");
        view.pressed("n");
        assertThat(firstWordsUnder("NODE", 24)).hasSizeGreaterThan(9).startsWith("node0", "node1");
    }

    @Test
    void aSmallJobIsShownWholeAndInOrder() {
        view.show(List.of(job("ab", 8, "x")));
        assertThat(firstWordsUnder("RANK", 24)).containsExactly("0", "1", "2", "3", "4", "5", "6", "7");
        assertThat(view.plain()).doesNotContain("high", "low", "long");
    }

    @Test
    void severalJobsAreListedAndTheirTextCannotSteerTheTerminal() {
        view.show(List.of(job("aa", 0, "waits"), job("bb", 700, "a\033[2J\u009b\nb")));
        assertThat(firstWordsUnder("JOB", 24)).containsExactly("bb", "aa");
        assertThat(view.plain()).contains("700 (16 silent)", "a [2J  b\n");
        view.show(List.of(job("bb", 1, "a\033[2J\nb")));
        assertThat(screen(24, 80).getFirst()).endsWith("a [2J b");
    }
}
