package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank's streams behave as they would without Muster. */
class StreamsTest {
    private static final int FLAT_MEMORY_KB = 200 << 10;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"LOCAL,0,256", "LOCAL,1,8", "LOCAL,all,256", "REMOTE,0,256", "REMOTE,1,8", "REMOTE,all,8"})
    void muchInputReachesALateReaderWhole(Site site, String reader, int megabytes) {
        List<String> lines =
                site.muster(folder).shell("""
                head -c %dM /dev/urandom | tee >(cksum >sum) |
                  $RUN -n 2 -l --stdin %s sh -c 'sleep 0.5; cksum; wc -c; grep VmHWM /proc/$PPID/status'
                until [ -s sum ]; do sleep 0.05; done""".formatted(megabytes, reader)).successLines();
        String sum = Run.read(folder.resolve("sum")).strip();
        for (String rank : List.of("0", "1")) {
            boolean reads = reader.equals("all") || reader.equals(rank);
            assertThat(lines)
                    .containsSubsequence("[" + rank + "] " + (reads ? sum : "4294967295 0"), "[" + rank + "] 0");
        }
        assertThat(lines)
                .filteredOn(line -> line.contains("VmHWM"))
                .hasSize(2)
                .allMatch(line -> Long.parseLong(line.split("\\s+", -1)[2]) < FLAT_MEMORY_KB);
    }

    @ParameterizedTest
    @EnumSource
    void inputThatNobodyFinishesDoesNotHoldTheJob(Site site) {
        assertThat(site.muster(folder)
                        .shell("yes 2>/dev/null | $RUN -n 2 --stdin all head -1")
                        .success())
                .isEqualTo("y\ny\n");
    }

    @ParameterizedTest
    @EnumSource
    void aStalledReaderBlocksTheRanksButNotCtrlC(Site site) {
        try (Run run = site.muster(folder).startShell("""
                mkfifo stalled; exec 8<>stalled 9>&1
                (until [ "$(cat pid.* 2>/dev/null | wc -l)" = 2 ]; do sleep 0.05; done
                 written() { for p in $(cat pid.*); do awk '/wchar/ { print $2 }' /proc/$p/io; done; }
                 until [ "$(written)" = "$(sleep 0.5; written)" ]; do :; done
                 written) &
                exec $RUN -n 2 sh -c 'echo $$ >pid.$MUSTER_RANK; exec yes' >stalled""")) {
            assertThat(run.awaitLines(2)).allMatch(bytes -> Long.parseLong(bytes) < 16 << 20);
            assertThat(Long.parseLong(ProcFiles.status(run.pid(), "VmHWM"))).isLessThan(FLAT_MEMORY_KB);
            run.signal("INT");
            assertThat(run.finish().failure(130)).contains("SIGINT");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ctrlCDoesNotWaitForASlowReader(Site site) {
        Run.Result result = site.muster(folder).shell("""
                mkfifo slow
                $RUN -n 1 sh -c 'seq 250000; touch written; exec sleep 600' >slow & job=$!
                { until [ -e written ]; do sleep 0.05; done
                  kill -INT $job
                  while [ -e /proc/$job ]; do head -c 32768; sleep 0.25; done
                  cat; } <slow | wc -l
                wait $job""");
        assertThat(result.failure(130)).contains("SIGINT");
        assertThat(Integer.parseInt(result.out().strip())).isLessThan(250_000);
    }

    @ParameterizedTest
    @EnumSource
    void aReaderThatLeavesEndsTheJobQuietly(Site site) {
        assertThat(site.muster(folder)
                        .shell("$RUN -n 2 yes | head -1; echo $PIPESTATUS")
                        .success())
                .isEqualTo("y\n141\n");
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,''", "LOCAL,-l", "REMOTE,''", "REMOTE,-l"})
    void linesStayWholeAndInOrder(Site site, String option) {
        List<String> lines =
                site.muster(folder).env("OPTION", option).shell("""
                $RUN -n 4 --mca iof_base_line_wait_ms 600000 $OPTION bash -c 'long=$(printf %0100000d 0 | tr 0 $MUSTER_RANK)
                  for i in 1 2 3 4 5; do printf "$MUSTER_RANK left"; echo " right $i"; echo $long; done'""").successLines();
        assertThat(lines.size()).isEqualTo(40);
        for (int rank = 0; rank < 4; rank++) {
            String tag = option.isEmpty() ? "" : "[" + rank + "] ";
            List<String> expected = new ArrayList<>();
            for (int i = 1; i <= 5; i++) {
                expected.add(tag + rank + " left right " + i);
                expected.add(tag + Integer.toString(rank).repeat(100_000));
            }
            assertThat(lines).containsSubsequence(expected);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aProgressBarIsShownBeforeItsLineEndsAndGetsOneTag(Site site) {
        assertThat(site.muster(folder).shell("""
                $RUN -n 1 -l sh -c 'printf "1%%\\r"; until [ -s out ]; do sleep 0.05; done; echo 2%' >out
                cat out""").success()).isEqualTo("[0] 1%\r2%\n");
    }

    @ParameterizedTest
    @EnumSource
    void everyByteArrivesBeforeTheSummary(Site site) {
        List<String> lines = site.muster(folder)
                .shell("$RUN -n 1 sh -c 'seq 50000; printf end; exit 1' 2>&1")
                .lines();
        assertThat(lines.subList(0, 50_000))
                .isEqualTo(IntStream.rangeClosed(1, 50_000)
                        .mapToObj(Integer::toString)
                        .toList());
        assertThat(lines.get(50_000)).isEqualTo("end");
        assertThat(lines.get(50_001)).startsWith("muster: rank 0 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"head:2", "node1,node2"})
    void aMessageJustBeforeMpiAbortArrivesBeforeTheSummary(String hosts) {
        Needs.file("/usr/lib/python3/dist-packages/mpi4py");
        Run.Result result = Cluster.head().shell("muster run -H " + hosts + " " + Mpi.QUICK + " " + """
                /usr/bin/python3 -c 'import os; from mpi4py.MPI import COMM_WORLD as world
                if world.rank: os.write(2, b"giving up\\n"); world.Abort(9)
                world.Barrier()'""");
        assertThat(result.status()).isEqualTo(9);
        assertThat(result.err()).containsSubsequence("giving up\n", "muster: rank 1 ");
    }

    @Test
    void aLocalRankTakesOnlyTheInputThatItReads() {
        assertThat(Muster.local()
                        .shell("seq 3 | while read x; do muster run -n 1 echo $x; done")
                        .success())
                .isEqualTo("1\n2\n3\n");
    }

    @ParameterizedTest
    @EnumSource
    void errorsCanBeMergedInOrderAndLinesTimestamped(Site site) {
        String time = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}\\+09:00 \\[0] ";
        assertThat(site.muster(folder)
                        .env("TZ", "Asia/Tokyo")
                        .shell(
                                "$RUN -n 1 -l --timestamp-output --merge-stderr-to-stdout sh -c 'echo a; echo b >&2; echo c'")
                        .success())
                .matches(time + "a\n" + time + "b\n" + time + "c\n");
    }

    @ParameterizedTest
    @EnumSource
    void lostOutputIsAnError(Site site) {
        Muster muster = site.muster(folder);
        assertThat(muster.shell("$RUN -n 2 echo a >/dev/full").failure(125)).containsOnlyOnce("No space left");
        assertThat(muster.shell("$RUN -n 1 sh -c 'echo a >&2' 2>/dev/full").status())
                .isEqualTo(125);
        assertThat(muster.shell("$RUN -n 1 echo a >&-").failure(125)).contains("cannot write to standard output");
        assertThat(muster.shell("$RUN -n 1 cat <&- >&- 2>&-").success()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,True", "LOCAL,False", "REMOTE,False"})
    void streamsWorkAndKeepTheirFlagsWhetherOrNotTheyBlock(Site site, String blocking) {
        assertThat(site.muster(folder)
                        .env("PYTHON", Needs.file("/usr/bin/python3"))
                        .shell("""
                (sleep 1; seq 200000) | {
                  me=$BASHPID
                  $PYTHON -c 'import os; os.set_blocking(0, %1$s); os.set_blocking(1, %1$s)'
                  grep -h flags /proc/$me/fdinfo/[01] >before
                  $RUN -n 1 --stdin all cat
                  grep -h flags /proc/$me/fdinfo/[01] >after
                } | (sleep 1.5; cmp - <(seq 200000)) && cmp before after && echo same""".formatted(blocking))
                        .success())
                .isEqualTo("same\n");
    }

    @ParameterizedTest
    @EnumSource
    void inputThatCannotBeReadFailsTheJobUnlessItWasMadeUnreadable(Site site) {
        Run.Result broken = site.muster(folder).shell("$RUN -n 2 --stdin all wc -c </");
        assertThat(broken.failure(125)).contains("cannot read standard input: Is a directory");
        assertThat(broken.out()).isEmpty();
        assertThat(site.muster(folder)
                        .shell("$RUN -n 2 --stdin all wc -c 0>/dev/null")
                        .success())
                .isEqualTo("0\n0\n");
    }

    @Test
    void anErrorDoesNotLandInsideALineOfOutputThatGoesToTheSameFile() {
        assertThat(Muster.local()
                        .shell(
                                "muster run -n 1 --mca iof_base_line_wait_ms 600000 sh -c 'printf le; echo error >&2; echo ft' 2>&1")
                        .successLines())
                .containsExactlyInAnyOrder("left", "error");
    }

    @ParameterizedTest
    @EnumSource
    void aChildThatStillWritesIsWaitedForOrElseItsEndIsTold(Site site) {
        Muster muster = site.muster(folder);
        assertThat(muster.shell("$RUN -n 1 --mca odls_base_linger 600 sh -c '(sleep 1.2; echo late) &'")
                        .success())
                .isEqualTo("late\n");
        assertThat(muster.shell("$RUN -n 1 --mca odls_base_linger 0.01 sh -c 'sleep 600 &'")
                        .failure(0))
                .contains("ending the processes that ranks left running");
        assertThat(muster.shell("$RUN -n 1 --mca odls_base_linger 0 sh -c 'sleep 600 &'")
                        .success())
                .isEmpty();
    }
}
