package dev.muster.itests;

import static dev.muster.itests.support.TerminalUser.CTRL_C;
import static dev.muster.itests.support.TerminalUser.CTRL_D;
import static dev.muster.itests.support.TerminalUser.CTRL_Z;
import static dev.muster.itests.support.TerminalUser.play;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code --tty} with real debuggers and shells, typed on a real pseudo-terminal. */
class RankTerminalTest {
    private static final String END_JOB = "<\035q";

    /** The user's shell would restore the modes itself after a signal, and a script does not. */
    private static final String ENDINGS = """
            before=$(stty -g)
            try() {
                sh -c 'echo $$ >pid; exec "$@"' - $RUN --tty 0 -n 1 $3 sh -c "echo ready; read -r _; $2" 2>errors
                status=$?
                [ $status != 137 ] || until [ "$(stty -g)" = "$before" ]; do sleep 0.02; done
                [ "$(stty -g)" = "$before" ] && echo "$1 $status restored"
            }
            try failure 'exit 3'
            for signal in TERM HUP KILL; do try $signal "kill -$signal \\$(cat pid); exec sleep 600"; done
            try timeout exit '--timeout 1'
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void gdbInterruptsOneRankOfAnMpiJob(Site site) {
        play(
                site.muster(folder)
                        .env("GDB", Needs.file("/usr/bin/gdb") + " -nx -q")
                        .env("APP", Needs.peer("bin/services.mpich4"))
                        .env("TERM", "dumb"),
                "<$RUN --tty 1 -n 1 $APP deadlock : -n 1 $GDB $APP; echo status-$?\n",
                ">(gdb) ",
                "<set height 0\rset breakpoint pending on\rtbreak PMPI_Recv\rrun deadlock\r",
                ">emporary breakpoint 1, ",
                ">(gdb) ",
                // The signal is for gdb until the program's group is in the foreground.
                "<shell (until awk '{exit $5 == $8}' /proc/self/stat; do sleep 0.02; done; echo goes-$((3+4))) &\rcontinue\r",
                ">goes-7",
                CTRL_C,
                ">received signal SIGINT",
                ">(gdb) ",
                // Any thread may have got the signal.
                "<thread apply 1 backtrace\r",
                ">main ()",
                ">(gdb) ",
                END_JOB,
                ">\r\nmuster: the job was ended by Ctrl-] q\r\n",
                ">status-130");
    }

    @Test
    void gdbRunsAnMpiJobToItsEnd() {
        play(
                Site.LOCAL
                        .muster(folder)
                        .env("GDB", Needs.file("/usr/bin/gdb") + " -nx -q")
                        .env("APP", Needs.peer("bin/check.mpich4")),
                "<$RUN --tty 0 -n 1 $GDB $APP : -n 3 $APP; echo status-$?\n",
                ">(gdb) ",
                "<run\r",
                ">ok size=4",
                ">exited normally",
                ">(gdb) ",
                CTRL_D,
                ">status-0");
    }

    @ParameterizedTest
    @EnumSource
    void aShellHasJobControlBesideOtherRanks(Site site) throws IOException {
        useShell(site.muster(folder));
    }

    @Test
    void aDvmsJobHasItsClientsTerminal() throws IOException {
        Muster muster = Cluster.head()
                .in(folder)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("RUN", "muster run --dvm default");
        muster.run("dvm", "start", "-H", "node1:2").success();
        try {
            useShell(muster);
            Files.writeString(folder.resolve("jobs"), "--tty 0 -n 1 true\n");
            play(
                    muster,
                    "<$RUN --tty 0 -n 1 stty size </dev/tty; echo status-$?\n",
                    ">24 100\r\nstatus-0",
                    "<$RUN --batch jobs; $RUN --tty 0 true </dev/null\n",
                    ">which a job of a batch",
                    ">standard input is none",
                    "<$RUN --tty 0 true &\n",
                    ">Muster runs in the background",
                    "<(m=$(stty -g); (until [ $m != $(stty -g) ]; do sleep 0.02; done </dev/tty; kill -9 $(cat pid)) &"
                            + " sh -c 'echo $$ >pid; exec $RUN --tty 0 -n 1 cat'; s=$?;"
                            + " until [ $m = $(stty -g) ]; do sleep 0.02; done; echo restored-$s)\n",
                    ">restored-137");
        } finally {
            muster.run("dvm", "stop").success();
        }
    }

    private void useShell(Muster muster) throws IOException {
        Files.writeString(folder.resolve("other"), """
                until [ -e go ]; do sleep 0.02; done
                printf 'one\\ntwo\\n'
                """);
        play(
                muster,
                "<stty echo erase ^H; m=$(stty -g)\n",
                "<$RUN -l --tty 1 -n 1 sh other : -n 1 env PS1='rank$((0+1))> ' bash --norc --noediting +o history;"
                        + " s=$?; [ $m = $(stty -g) ] && echo restored-$s\n",
                ">has the terminal; Ctrl-] q ends the job\r\nrank1> ",
                // The echo comes before the line is finished, from the rank's terminal and with the user's erase key.
                "<echo rank-x",
                ">echo rank-x",
                "<\b$MUSTER_RANK $(stty size) >/dev/tty\r",
                ">\r\nrank-1 24 100\r\nrank1> ",
                "<sh -c 'trap \"stty size; exit\" WINCH; echo waits-$((1+1)); while sleep 0.02; do :; done'\r",
                ">waits-2",
                "=30 120",
                ">30 120\r\nrank1> ",
                "<sh -c 'echo job-$((1+1)); exec sleep 600'\r",
                ">job-2",
                CTRL_Z,
                ">Stopped",
                "<bg; kill %1; wait; sh -c 'echo job-$((1+2)); exec sleep 600'\r",
                ">job-3",
                CTRL_C,
                ">rank1> ",
                // A program that draws on the screen moves down with a bare line feed.
                "<echo status-$?; stty -opost; printf 'a\\nb'; stty opost\r",
                ">status-130\r\na\nbrank1> ",
                "<printf half-$((1+1)); stty -echo; printf .; read -r _; touch go; read -r _\r",
                ">half-2.",
                "<\r",
                ">\r\n[0] one\r\n[0] two\r\n",
                "<\rtrue\r",
                CTRL_D,
                ">restored-0");
    }

    @ParameterizedTest
    @EnumSource
    void pdbHasTheTerminalAgainAfterEachKindOfRestart(Site site) throws IOException {
        Files.writeString(folder.resolve("app.py"), """
                import os, time
                epoch = int(os.environ["MUSTER_EPOCH"])
                save = os.path.join(os.environ["MUSTER_SAVE_DIR"], str(epoch + 1))
                os.mkdir(save + ".tmp")
                os.rename(save + ".tmp", save)
                breakpoint()
                while epoch == 1:
                    os.write(1, b"spins")
                    time.sleep(0.05)
                """);
        play(
                site.muster(folder),
                "<$RUN --tty 0 -n 1 --max-restarts 1 --snapshot-dir snaps $PYTHON app.py; echo status-$?\n",
                ">(Pdb) ",
                "<p f'epoch-{epoch}'\r",
                ">epoch-0",
                "<os._exit(3)\r",
                ">restarting",
                ">(Pdb) ",
                "<continue\r",
                ">spins",
                CTRL_C,
                ">Program interrupted",
                ">(Pdb) ",
                END_JOB,
                ">status-130",
                "<muster restart snaps; echo status-$?\n",
                ">(Pdb) ",
                "<p f'epoch-{epoch}'\r",
                ">epoch-2",
                "<continue\r",
                ">status-0");
    }

    @Test
    void theTerminalFollowsARankWhoseDaemonIsLost() {
        play(
                Site.REMOTE.muster(folder),
                "<m=$(stty -g); $RUN --tty 1 -n 2 --max-restarts 1 sh -c '[ -t 0 ] || exit 0; echo ready; read -r line; eval \"$line\"';"
                        + " s=$?; [ $m = $(stty -g) ] && echo restored-$s\n",
                ">rank 1 on node2 has the terminal",
                ">ready",
                "<kill -9 $PPID; sleep 600\r",
                ">the daemon was lost",
                ">has the terminal",
                ">ready",
                "<stty size\r",
                ">24 100",
                ">restored-0");
    }

    @Test
    void theModesAreRestoredHoweverTheJobEnds() throws IOException {
        Files.writeString(folder.resolve("endings"), ENDINGS);
        play(
                Site.LOCAL.muster(folder),
                "<sh endings\n",
                ">ready",
                "<\r",
                ">failure 3 restored",
                ">ready",
                "<\r",
                ">TERM 143 restored",
                ">ready",
                "<\r",
                ">HUP 129 restored",
                ">ready",
                "<\r",
                ">KILL 137 restored",
                ">timeout 124 restored");
    }

    @Test
    void ctrlCIsMustersOnceTheRankHasExitedAndAHangUpEndsTheJob() {
        Muster muster = Site.LOCAL.muster(folder);
        muster.env("FROM", Muster.HOME)
                .shell("cp -a \"$FROM\" stubless; rm stubless/lib/cache/*.so")
                .success();
        play(
                muster,
                "<m=$(stty -g) t=$(tty) stubless/bin/muster run --tty 0 -n 1 sh -c 'echo mine >/dev/tty; read -r _; touch over' :"
                        + " -n 1 sh -c 'until [ -e over ] && [ $m = $(stty -g <$t) ]; do sleep 0.02; done; echo back; sleep 600'\n",
                ">mine",
                "<\r",
                ">back",
                CTRL_C,
                ">ended by SIGINT",
                // With SIGHUP ignored, only the terminal itself tells that it has gone.
                "<(trap '' HUP; $RUN --tty 0 -n 1 sh -c 'echo $$ $PPID >pids; echo ready; exec sleep 600')\n",
                ">ready");
        ProcFiles.awaitEnd(List.of(Run.read(folder.resolve("pids")).split("\\s+")));
    }

    @Test
    void theRankStartsWithTheWindowsSizeAndARouteSilencesOnlyTheOthers() {
        play(
                Site.LOCAL.muster(folder),
                "<$RUN --tty 0 --route-output stdout=none -n 2 sh -c 'echo $MUSTER_RANK: $(stty size)'"
                        + " </dev/tty >others 2>errors; echo status-$?\n",
                ">0: 24 100\r\nstatus-0");
        assertThat(folder.resolve("others")).isEmptyFile();
    }

    @Test
    void whatCannotWorkIsRefused() {
        play(
                Site.LOCAL.muster(folder),
                "<try() { $RUN -n 2 \"$@\" touch ran; echo status-$?; }\n",
                "<try --tty 0 </dev/null; try --tty 2; try --tty 0 --mca iof json; try --tty 0 --each -; try --tty 0 &\n",
                ">standard input is none",
                ">status-125",
                ">--tty names rank 2, and the job has only ranks 0-1",
                ">status-125",
                ">--tty is given beside iof json",
                ">status-125",
                ">--tty is given beside --each",
                ">status-125",
                ">Muster runs in the background",
                ">status-125");
        assertThat(folder.resolve("ran")).doesNotExist();
    }
}
