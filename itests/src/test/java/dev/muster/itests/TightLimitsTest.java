package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Muster runs under tight limits, names one that is too low, and starts no rank of a job that cannot fit. */
class TightLimitsTest {
    /** The daemon of host1 runs on this machine, after the commands in $THERE. */
    private static final String HOST1 = " --mca plm_ssh_agent 'sh agent' --mca oob_tcp_if_include lo ";

    @TempDir
    Path folder;

    private Muster muster;

    @BeforeEach
    void writeAgent() throws IOException {
        Files.writeString(folder.resolve("agent"), "eval \"$THERE\"; exec sh -c \"$2\"");
        muster = Muster.local().in(folder);
    }

    @AfterEach
    void noRankHasStartedAndNoReportIsLeft() {
        assertThat(folder.toFile().list()).noneMatch(name -> name.equals("started") || name.startsWith("hs_err"));
    }

    @Test
    void openMpiRunsInOneAndAHalfGigabytesWhateverTheStackLimit() {
        assertThat(muster.shell("ulimit -S -v 1500000 -s 400000; muster run" + HOST1 + "-H localhost,host1 " + Mpi.QUICK
                                + " sh -c 'echo ${MALLOC_ARENA_MAX-none} $(ulimit -s); ulimit -Ss 8192; exec "
                                + Needs.peer("bin/check.ompi4") + "'")
                        .successLines())
                .containsExactlyInAnyOrder("none 400000", "none 400000", "ok size=2 nodes=2");
    }

    @Test
    void aDvmRunsThereTooAndOutlivesAJobThatCannotFit() {
        Run.Result result = muster.env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .shell("""
                ulimit -v 1500000; export MALLOC_ARENA_MAX=500
                muster dvm start -H localhost:5000000 >/dev/null || exit
                muster run --dvm default -n 5000000 touch started 2>&1; echo status $?
                muster run --dvm default -n 1 %s sh -c 'echo arenas $MALLOC_ARENA_MAX; exec %s'
                muster dvm stop""".formatted(Mpi.QUICK, Needs.peer("bin/check.ompi4")));
        assertThat(result.successLines())
                .contains("status 125", "arenas 500", "ok size=1 nodes=1")
                .anyMatch(line -> line.contains("there is no room for 5000000 ranks"));
    }

    @ParameterizedTest
    @CsvSource({"-v 400000, (ulimit -v) is 390 MB", "-d 50000, (ulimit -d) is 48 MB", "-n 7, hard limit is 7"})
    void aLimitBelowMustersNeedIsNamed(String limit, String words) {
        assertThat(muster.shell("ulimit " + limit + "; exec muster run touch started")
                        .failure(125))
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource({"ulimit -v 400000, (ulimit -v) is 390 MB", "ulimit -n 500, host1: there is no room for 100 ranks"})
    void anotherHostsLimitKeepsThisOnesRanksFromStarting(String there, String words) {
        assertThat(muster.env("THERE", there)
                        .shell("muster run" + HOST1 + "-H localhost:1,host1:100 touch started")
                        .failure(125))
                .contains("host1", words);
    }

    @Test
    void theLimitOnAUsersProcessesIsNamed() {
        Needs.root();
        // Root is exempt, and this user has no other process.
        String user = "setpriv --reuid 54329 --regid 54329 --clear-groups prlimit --nproc=";
        Muster readable = muster.copiedTo(folder.resolve("copy")).env("HOME", folder);
        readable.shell("chmod -R a+rX copy; chmod 777 .").success();
        assertThat(readable.shell(user + "5 muster run touch started").failure(125))
                .contains("(ulimit -u) is 5");
        assertThat(readable.shell(user + "14 muster run touch started").failure(125))
                .contains("ulimit -u")
                .doesNotContain("java.", "bug");
        assertThat(readable.shell(user + "80 muster run --oversubscribe -n 70 touch started")
                        .failure(125))
                .contains("there is no room for 70 ranks", "the limit is 80 (ulimit -u)");
    }

    @Test
    void aCgroupsLimitOnProcessesIsNamed() {
        inCgroup("pids", "pids.max", "pids.max", limit -> {
            assertThat(muster.shell("echo 6 >" + limit + join(limit) + "touch started")
                            .failure(125))
                    .contains(limit + ") is 6");
            assertThat(muster.shell("echo 60 >" + limit + join(limit) + "-n 50 touch started")
                            .failure(125))
                    .contains("there is no room for 50 ranks", limit.toString());
        });
    }

    @Test
    void aCgroupsLimitOnMemoryIsNamed() throws IOException {
        assumeTrue(Files.readAllLines(Path.of("/proc/swaps")).size() == 1, "needs a machine without swap space");
        inCgroup("memory", "memory.limit_in_bytes", "memory.max", limit -> {
            assertThat(muster.shell("echo 20M >" + limit + join(limit) + "touch started")
                            .failure(125))
                    .contains(limit + ") is 20 MB");
            assertThat(muster.shell("echo 100M >" + limit + join(limit) + "-n 2000 touch started")
                            .failure(125))
                    .contains("there is no room for 2000 ranks");
        });
    }

    private static String join(Path limit) {
        return "; echo $$ >" + limit.resolveSibling("cgroup.procs") + "; exec muster run --oversubscribe ";
    }

    private static void inCgroup(String controller, String ofVersion1, String ofVersion2, Consumer<Path> test) {
        Needs.root();
        Path root = Path.of("/sys/fs/cgroup");
        boolean unified = !Files.isDirectory(root.resolve(controller));
        Path group = (unified ? root : root.resolve(controller))
                .resolve("itest-limits-" + ProcessHandle.current().pid());
        Path limit = group.resolve(unified ? ofVersion2 : ofVersion1);
        try {
            // Not a need that an installer could meet: containers often have no cgroups of their own to give.
            assumeTrue(group.toFile().mkdir() && Files.exists(limit), "needs a cgroup for " + controller);
            test.accept(limit);
        } finally {
            Run.await(() -> "the removal of " + group, () -> group.toFile().delete() || !Files.exists(group));
        }
    }

    @Test
    void aPathThatJavaCannotLoadFromIsRefused() {
        assertThat(muster.env("FROM", Muster.HOME).shell("""
                for name in 'a!' 'a!/b' a:b "$(printf 'a\\351')" 'é !b%20#'; do
                  mkdir -p "$name"; cp -a "$FROM"/bin "$name"; ln -s "$FROM"/lib "$FROM"/libexec "$name"
                  "$PWD/$name/bin/muster" run -n 1 echo ran 2>&1 | cut -d: -f2 | cut -c1-60
                  rm -r "${name%/b}"
                done""").successLines())
                .containsExactly(
                        " Java cannot load from a path that has a folder whose name e",
                        " Java cannot load from a path that has a folder whose name e",
                        " Java cannot load from a path that has a '",
                        " Java cannot load from a path that is not UTF-8",
                        "ran");
    }
}
