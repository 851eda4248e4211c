package dev.muster.server.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.history.LaunchHistory;
import dev.muster.runtime.history.RankAccount;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportPageTest {
    private static final String HOSTILE = "</script><!--<script>\"'\\ @REPORT@ $0 \u2028\u001b";

    /** Rank 0 is lost, rank 1 has not ended, rank 2 has not started, and the others have exited. */
    private static String json(int size) {
        Map<Integer, RankAccount> accounts = new HashMap<>();
        RankAccount.End end = new RankAccount.End(
                2500,
                "exited",
                0,
                "exited with status 0",
                Optional.of(new RankAccount.CpuTime(1_500_000, 250)),
                Optional.of(new RankAccount.Peak(2, RankAccount.PeakSource.KERNEL)));
        for (int rank = 0; rank < size; rank++) {
            accounts.put(
                    rank,
                    new RankAccount(
                            rank, 9, Ranges.of(0, 1), 20, Optional.of(end).filter(_ -> accounts.size() > 1)));
        }
        accounts.remove(2);
        Namespace namespace = new Namespace(
                "secret",
                List.of(HOSTILE, "b"),
                TaskMap.of(
                        IntStream.range(0, size).map(rank -> Math.min(rank, 1)).toArray()),
                List.of(size),
                size);
        LaunchHistory launch = new LaunchHistory(
                1,
                3,
                HOSTILE,
                namespace,
                Ranges.below(size),
                1000,
                HOSTILE,
                OptionalLong.of(4),
                accounts,
                Map.of(0, 1700L));
        return new ReportJson(
                        "ab",
                        HOSTILE,
                        125,
                        HOSTILE,
                        new JobHistory.Closed(Instant.EPOCH, 4000, List.of(launch), List.of()))
                .text();
    }

    @Test
    void eachRankHasWhatIsKnownOfIt() {
        String json = json(4);
        assertThat(json).doesNotContain("secret");
        assertThat(JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("ranks"))
                .map(rank ->
                        List.of("state", "start", "end", "userSeconds", "systemSeconds", "peakMemoryBytes", "status")
                                .stream()
                                .map(rank.getAsJsonObject()::get)
                                .toList()
                                .toString())
                .containsExactly(
                        "[\"lost\", 1.020, 1.700, null, null, null, null]",
                        "[\"running\", 1.020, null, null, null, null, null]",
                        "[\"unstarted\", null, null, null, null, null, null]",
                        "[\"exited\", 1.020, 3.500, 1.500000, 0.000250, 2048, 0]");
    }

    @Test
    void aPageOfTenThousandRanksHoldsThemAllAndUsersTextCannotLeaveItsData() {
        String page = ReportPage.around(json(10_000));
        String start = "id=\"report\">";
        int from = page.indexOf(start) + start.length();
        JsonObject report = JsonParser.parseString(page.substring(from, page.indexOf('<', from)))
                .getAsJsonObject();
        assertThat(report.get("command").getAsString()).isEqualTo(HOSTILE);
        assertThat(report.getAsJsonArray("ranks")).hasSize(10_000);
        assertThat(page.length()).isLessThan(3_000_000);
        assertThat(ReportPage.around("{}")).doesNotContain("innerHTML", "http:", "https:", " src=", "href=");
    }

    @Test
    void onlyTheEndOfTheNameDecidesTheForm() {
        assertThat(List.of("a.html", "a.HtMl", "a.json", "a.html/b", "html"))
                .map(name -> ReportPage.isWanted(Bytes.utf8(name)))
                .containsExactly(true, true, false, false, false);
    }
}
