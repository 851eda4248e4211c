package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller's umask and limits reach its ranks, and hinder neither Muster nor another job. */
class UmaskAndLimitsTest {
    private static final String ODD = "umask 277; ulimit -S -f 1 -s 128 -c 0 -n 20; ";
    private static final String ODD_SHOWN = "0277 1 128 0 20";
    private static final String SHOW = "echo $(umask) $(ulimit -Sf) $(ulimit -Ss) $(ulimit -Sc) $(ulimit -Sn)";

    /** An ordinary user has no login on the test hosts, so its second host is a daemon on this one. */
    private static final String TWO_HOSTS =
            "-H localhost:2,host1:2 --mca plm_ssh_agent agent --mca oob_tcp_if_include lo";

    @TempDir
    static Path installations;

    @TempDir
    Path folder;

    private Muster dvmOwner;

    @BeforeAll
    static void install() {
        Cluster.head().in(installations).env("FROM", Muster.HOME).shell("""
                cp -a "$FROM" whole
                printf '#!/bin/sh\nexec /bin/sh -c "$2"\n' >whole/bin/agent; chmod 755 whole/bin/agent
                cp -al whole stubless; rm stubless/lib/cache/*.so
                chmod -R a+rX .""").success();
    }

    @BeforeEach
    void prepareFolder() {
        Muster.local()
                .in(folder)
                .shell("chmod 777 .; mkdir -m 777 tmp; mkdir -p in/deep; seq 5000 >in/deep/large; chmod -R a+rX in")
                .success();
    }

    @AfterEach
    void nothingIsLeft() {
        if (dvmOwner != null) {
            dvmOwner.run("dvm", "stop");
        }
        Cluster.awaitNothingLeft("head");
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }

    private Muster as(String user, String installation) {
        Muster root = Cluster.head()
                .at(installations.resolve(installation))
                .in(folder)
                .env("TMPDIR", folder.resolve("tmp"))
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("SHOW", SHOW);
        return user.equals("root") ? root : root.under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    }

    private Muster as(String user) {
        return as(user, "whole");
    }

    private Run.Result startDvm(Muster muster, String settings, String hosts) {
        dvmOwner = muster;
        return muster.shell(settings + "muster dvm start " + hosts);
    }

    @ParameterizedTest
    @ValueSource(strings = {"whole", "stubless"})
    void aJobOfADvmLeavesTheDaemonsAndOtherJobsAlone(String installation) {
        Muster muster = as("root", installation).env("RUN", "muster run --dvm default --map-by node -n 2");
        startDvm(muster, "umask 022; ", "-H head:3,node1:3").success();
        String daemons = "$RUN sh -c 'grep -h -e Umask -e ^Max /proc/$PPID/status /proc/$PPID/limits'";
        String before = muster.shell(daemons + " | sort").success();
        try (Run other = muster.startShell("""
                umask 022; exec $RUN --output-filename out sh -c \\
                  'touch up$MUSTER_RANK; until [ -e go ]; do sleep 0.05; done; seq 5000'""")) {
            Run.await(
                    other::toString, () -> Files.exists(folder.resolve("up0")) && Files.exists(folder.resolve("up1")));
            assertThat(muster.shell(ODD + "$RUN bash -c \"$SHOW\"").successLines())
                    .containsExactly(ODD_SHOWN, ODD_SHOWN);
            assertThat(muster.shell("(" + ODD + daemons + ") | sort").success()).isEqualTo(before);
            muster.shell("ulimit -f 1; $RUN true && touch go").success();
            other.finish().success();
        }
        assertThat(muster.shell("for f in out.*; do cmp $f in/deep/large && stat -c %a $f; done")
                        .successLines())
                .containsExactly("644", "644");
        muster.shell("$RUN --preload-files in cmp in/deep/large $PWD/in/deep/large")
                .success();
    }

    @ParameterizedTest
    @ValueSource(strings = {"whole", "stubless"})
    void otherLimitsChangeNothingElseAboutARank(String installation) {
        Muster muster = as("nobody", installation).env("RUN", "muster run -n 1");
        assertThat(muster.shell("""
                echo 'echo no interpreter' >plain; chmod +x plain; touch data
                look() {
                  env PS1=a a.b=$'\\377' OLDPWD=/none $RUN env | grep -av -e ^PMI -e ^MUSTER_[JM] -e ^OMPI_MCA \\
                    -e ^OMPI_FILE_LOCATION= -e ^FI_OPX_UUID=
                  $RUN cat /proc/self/cmdline; $RUN grep -E '^Sig(Blk|Ign)' /proc/self/status
                  $RUN sh -c 'read pid _ _ _ _ session _ </proc/$$/stat; echo $((pid - session)); ls -m /proc/$$/fd; true'
                  for program in ./plain ./data ./absent; do $RUN $program 2>&1; echo $?; done
                }
                look >usual; (umask 277; ulimit -S -f 1 -s 128; look) | cmp - usual && grep -aEx '12[67]|no int.*' usual""").successLines()).containsExactly("no interpreter", "126", "127");
    }

    @ParameterizedTest
    @CsvSource({"root,277", "nobody,277", "nobody,777"})
    void aPlainRunPreloadsAndWritesItsFiles(String user, String umask) {
        Muster muster = as(user).env("WORK", SHOW + "; cat in/deep/large");
        muster.shell(ODD + "umask " + umask + "; muster run " + TWO_HOSTS
                        + " -n 40 --oversubscribe --preload-files in --output-filename logs/of/run bash -c \"$WORK\"")
                .success();
        assertThat(muster.shell(
                                "head -qn 1 logs/of/* | uniq -c | xargs; cat logs/of/* | wc -l; stat -c %a logs logs/of/* | uniq")
                        .successLines())
                .containsExactly("40 0" + umask + " 1 128 0 20", "200040", "700", "600");
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "nobody"})
    void aDvmKeepsNothingOfItsStarter(String user) {
        Muster muster = as(user).env("RUN", "muster run --dvm default --map-by node");
        startDvm(muster, ODD, TWO_HOSTS).success();
        assertThat(muster.shell("""
                umask 002; ulimit -S -s 4000 -c 0 -n 500
                $RUN -n 2 --preload-files in --output-filename logs/run bash -c "$SHOW; cat in/deep/large"
                head -qn 1 logs/*; cat logs/* | wc -l; stat -c %a logs logs/* | xargs""").successLines())
                .containsExactly("0002 unlimited 4000 0 500", "0002 unlimited 4000 0 500", "10002", "775 664 664");

        assertThat(muster.shell("echo \"-n 1 --output-filename odd/run bash -c '$SHOW'\" >jobs; " + ODD + """
                muster run --dvm default --batch jobs --results results 2>/dev/null
                cat odd/*; stat -c %a odd odd/* results | xargs; muster dvm list | grep -c host1""")
                        .successLines())
                .containsExactly(ODD_SHOWN, "700 600 600", "1");
    }

    @Test
    void hardLimitsThatCannotBeLiftedAreToldOf() {
        Muster muster = as("nobody");
        String hard = "ulimit -f 1 -s 256; ";
        assertThat(muster.shell(hard + "muster run " + TWO_HOSTS + " bash -c 'ulimit -f'")
                        .successLines())
                .containsExactly("1", "1", "1", "1");
        assertThat(muster.shell(hard + "muster run -n 1 --preload-files in true")
                        .failure(125))
                .contains("File too large");
        assertThat(startDvm(muster, hard, "").failure(0)).contains("file size (1 kB) and stack (256 kB)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"central", "stage"})
    void snapshotsAreSavedAndRestored(String sstore) throws IOException {
        Path source = Files.writeString(folder.resolve("Saves.java"), """
                public class Saves {
                    public static void main(String[] arguments) throws Exception {
                        var snapshots = dev.muster.client.Muster.snapshots();
                        long[] state = new long[1];
                        snapshots.register("state", java.lang.foreign.MemorySegment.ofArray(state));
                        long number = snapshots.restore().orElse(0);
                        System.out.println(state[0]);
                        state[0] = 42;
                        snapshots.save(number + 1);
                    }
                }""");
        JavaRanks.compile(folder, source);
        Muster muster = JavaRanks.in(as("nobody"), folder).env("OURS", Muster.HOME);
        assertThat(muster.shell("umask 777; ulimit -Sf 1; library=$(dirname $(which muster))/..; muster run "
                                + TWO_HOSTS
                                + " -n 2 --map-by node --mca sstore " + sstore
                                + " --snapshot-dir snaps ${JAVA/$OURS/$library} Saves"
                                + " && muster snapshots snaps >/dev/null && muster restart snaps 2>/dev/null")
                        .successLines())
                .containsExactly("0", "0", "42", "42");
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "MPICH4"})
    void mpiRanksAreServed(Mpi mpi) {
        as("root").shell("install -m 755 " + mpi.check() + " check").success();
        assertThat(as("nobody")
                        .shell("umask 277; ulimit -S -f 1 -s 64; muster run -n 2 " + Mpi.QUICK
                                + " bash -c 'umask 022; ulimit -S -f unlimited -s 8192; exec ./check'")
                        .success())
                .isEqualTo("ok size=2 nodes=1\n");
    }

    @ParameterizedTest
    @CsvSource({"true,0", "kill -KILL $PPID,137"})
    void foldersThatRanksHaveLockedAreRemoved(String end, int status) {
        assertThat(as("nobody")
                        .shell("exec muster run -n 1 --preload-files in sh -c 'chmod 0 in/deep in && " + end + "'")
                        .status())
                .isEqualTo(status);
    }

    @Test
    void eachJobKeepsItsOwnGraceWhenTheHeadIsKilled() {
        Muster muster = as("root");
        startDvm(muster, "", "-H head:2").success();
        try (Run patient = muster.startShell("""
                        exec muster run --dvm default -n 1 --grace 600 bash -c \\
                          'trap "until [ -e go ]; do sleep 0.05; done; touch saved; exit" TERM; echo $$ $PPID; sleep 600 & wait'""")) {
            String[] pids = patient.awaitLines(1).getFirst().split(" ", -1);
            try (Run hasty = muster.startShell(
                    "exec muster run --dvm default -n 1 --grace 0 bash -c 'trap \"\" TERM; echo $$; exec sleep 600'")) {
                List<String> rank = hasty.awaitLines(1);
                Run.signal("KILL", Long.parseLong(pids[1]));
                ProcFiles.awaitEnd(rank);
            }
            muster.shell("touch go").success();
            ProcFiles.awaitEnd(List.of(pids[0]));
            assertThat(folder.resolve("saved")).exists();
        }
    }
}
