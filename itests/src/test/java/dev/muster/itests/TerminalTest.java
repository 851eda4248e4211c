package dev.muster.itests;

import static dev.muster.itests.support.TerminalUser.CTRL_C;
import static dev.muster.itests.support.TerminalUser.CTRL_D;
import static dev.muster.itests.support.TerminalUser.CTRL_Z;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import dev.muster.itests.support.TerminalUser;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs typed at an interactive shell, with job control, on a real pseudo-terminal. */
class TerminalTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aPromptIsShownAndItsAnswerRead(Site site) {
        play(
                site,
                "<$RUN -n 1 sh -c 'printf \"value? \"; read v; echo got-$v; wc -l'; echo status-$?\n",
                ">value? ",
                "<seven\n",
                ">got-seven\r\n",
                "<a\nb\n",
                CTRL_D,
                ">2\r\nstatus-0");
    }

    @ParameterizedTest
    @EnumSource
    void theTerminalIsReadOnlyInTheForeground(Site site) {
        play(
                site,
                "<$RUN -n 1 sh -c 'echo ready; read v; echo got-$v' &\n",
                ">ready",
                // The second line waits in the terminal, where Muster could take it.
                "<sleep 0.5\njobs\n",
                ">Running",
                "<fg; echo status-$?\n",
                ">$RUN",
                "<mine\n",
                ">got-mine",
                ">status-0");
    }

    @ParameterizedTest
    @EnumSource
    void ctrlZStopsTheRanksAndBgAndFgResumeThem(Site site) {
        play(
                site,
                "<states() { for p in $(cat pids); do cut -d' ' -f3 /proc/$p/stat; done | tr -d '\\n'; }\n",
                "<await() { until [ $(states) = $1 ]; do sleep 0.05; done; echo all-$1; }\n",
                "<$RUN -n 2 sh -c 'sleep 600 & echo $$ $! >>pids; echo ready; wait'\n",
                ">ready",
                ">ready",
                CTRL_Z,
                ">Stopped",
                "<await TTTT\n",
                ">all-TTTT",
                "<bg; await SSSS\n",
                ">all-SSSS",
                "<kill -TSTP %1; await TTTT; until jobs | grep -q Stopped; do sleep 0.05; done\n",
                ">all-TTTT",
                "<(await SSSS &); fg; echo status-$?\n",
                ">all-SSSS",
                CTRL_C,
                ">ended by SIGINT");
        ProcFiles.awaitEnd(List.of(Run.read(folder.resolve("pids")).split("\\s+")));
    }

    @ParameterizedTest
    @EnumSource
    void outputAndErrorsKeepTheirOrderUnlessTheyGoSeparateWays(Site site) {
        play(
                site,
                "<job() { $RUN -n 1 \"$@\" sh -c 'echo 1; echo 2 >&2; echo 3; [ -t 2 ] && echo 4 >&2'; }\n",
                "<job; job --mca iof json; job 2>errors; echo kept-$(head -1 errors)\n",
                ">1\r\n2\r\n3\r\n4\r\n",
                ">\"stream\":\"stderr\"",
                ">kept-2");
    }

    @ParameterizedTest
    @EnumSource
    void aCProgramsLinesAppearAsTheyArePrinted(Site site) {
        // The C library holds grep's output back unless that is a terminal.
        play(
                site,
                "<$RUN -n 1 sh -c 'stty size <&1; grep e'; echo status-$?\n",
                ">24 100\r\n",
                "<one\n",
                ">one\r\n",
                "<three\n",
                ">three\r\n",
                CTRL_D,
                ">status-0");
    }

    @ParameterizedTest
    @EnumSource
    void theLastOutputReachesATerminalWhole(Site site) {
        play(site, "<$RUN -n 1 sh -c 'seq 50000; exit 3'\n", ">49999\r\n50000\r\n", ">exited with status 3");
    }

    @ParameterizedTest
    @EnumSource
    void modesAndFlagsAreLeftAsTheyWere(Site site) {
        play(
                site,
                "<state() { stty -g; grep -h flags /proc/$$/fdinfo/[012]; }\n",
                "<(state >before; $RUN -n 2 echo a; $RUN -n 1 --timeout 0.5 cat; state >after); echo over-$?\n",
                ">over-0");
        assertThat(folder.resolve("after")).isNotEmptyFile().hasSameTextualContentAs(folder.resolve("before"));
    }

    @ParameterizedTest
    @EnumSource
    void closingTheTerminalEndsTheJob(Site site) {
        play(site, "<$RUN -n 2 sh -c 'echo $$ $PPID >>pids; echo ready; exec sleep 600'\n", ">ready", ">ready");
        ProcFiles.awaitEnd(List.of(Run.read(folder.resolve("pids")).split("\\s+")));
    }

    private void play(Site site, String... steps) {
        TerminalUser.play(site.muster(folder), steps);
    }
}
