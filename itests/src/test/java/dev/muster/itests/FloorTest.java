package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.posix.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A share of the launch, stream and signal tests on glibc 2.28, bash 4.4 and the system calls of Linux 4.18. */
class FloorTest {
    private static final String SYSROOT = "floor/x86_64-conda-linux-gnu/sysroot";

    /** The second host is a daemon on this one. */
    private static final String RUN_ON_TWO =
            "muster run -H localhost,host1 --mca plm_ssh_agent ./agent --mca oob_tcp_if_include lo";

    @TempDir
    Path folder;

    private Muster floor;

    @BeforeEach
    void enter() throws IOException {
        Needs.root();
        Needs.peer("floor/old_kernel");
        floor = Muster.local()
                .in(folder)
                .env("PEERS", Needs.PEERS)
                .env("RUN", RUN_ON_TWO)
                .under(Muster.ROOT + "/itests/tools/testfloor", "run")
                .under("/usr/bin/env", "PATH=" + Muster.HOME + "/bin:/usr/bin");
        Files.writeString(folder.resolve("agent"), "#!/bin/sh\nexec /bin/sh -c \"$2\"\n");
        assertThat(folder.resolve("agent").toFile().setExecutable(true)).isTrue();
    }

    /** It cannot be loaded, as in a home folder that is mounted noexec. */
    private Muster withoutTheStub() {
        String script = "mount --bind -o noexec \"$0\"/lib/cache/*.so{,} && exec \"$@\"";
        return floor.under("unshare", "--mount", "sh", "-c", script, Muster.HOME.toString());
    }

    private static List<String> symbols(String script) {
        return Muster.local()
                .env("OLD", Needs.peer(SYSROOT + "/lib64"))
                .env("CACHE", Muster.HOME + "/lib/cache")
                .shell(script)
                .successLines();
    }

    @Test
    void theOldLibraryHasEveryFunctionThatMusterNames() {
        List<String> offered = symbols("nm -Dj --defined-only $OLD/{libc.so.6,libdl.so.2,ld-2.28.so} | cut -d@ -f1");

        // A name with a version, such as dlsym@GLIBC_2.34, is not among those.
        assertThat(symbols("nm -Dju $CACHE/*.so")).contains("dlsym").isSubsetOf(offered);
        assertThat(Arrays.stream(Libc.values()).map(function -> function.name().toLowerCase(Locale.ROOT)))
                .isSubsetOf(offered);
    }

    @Test
    void bothHostsAreOldAndStillUseTheStub() {
        assertThat(floor.shell("""
                $RUN sh -c 'echo ${BASH_VERSION%.*} $(grep -Eo "libc-2.28|cache/.*so$|libsyslookup" /proc/$PPID/maps | sort -u)
                  until grep -qx muster-children /proc/$PPID/task/*/comm 2>/dev/null; do sleep 0.05; done'""").successLines())
                .hasSize(2)
                .allMatch(line -> line.matches("4\\.4 cache/.*so libc-2\\.28"));
    }

    @Test
    void theDoctorWarnsOnlyOfAHostBelowTheFloor() {
        assertThat(floor.shell("muster doctor --mca pmi pmi1").success()).endsWith(": ok\n");
        assertThat(withoutTheStub()
                        .shell("setarch --uname-2.6 muster doctor --mca pmi pmi1")
                        .success())
                .contains("warning about system", "has Linux 2.6.", "and glibc 2.28, and Muster needs Linux 4.18")
                .contains("stub in lib/cache does not load");
    }

    @ParameterizedTest
    @CsvSource({"true,false", "false,false", "false,true"})
    void aRankStartsAfreshAndItsEndIsReported(boolean stub, boolean mayNotUnshare) {
        Muster muster = stub ? floor : withoutTheStub();
        if (mayNotUnshare) {
            muster = muster.under(Needs.peer("floor/old_kernel"), "-u");
        }

        assertThat(muster.shell("""
                mkdir a=b; cd a=b; touch data
                cat >look <<'END'
                echo ${PWD##*/} $(umask) $(ulimit -Sn) $(grep -E '^Sig(Blk|Ign)' /proc/self/status)
                exec ls -m /proc/self/fd
                END
                chmod +x look; cd ..; exec 7</dev/null 300</dev/null; trap '' USR1; umask 027; ulimit -Sn 250
                muster run -n 1 --wdir a=b ./look
                for program in ./data 'sh -c "kill -SEGV \\$\\$"'; do
                  ulimit -c 0; eval "muster run -n 1 --wdir a=b $program" 2>/dev/null; echo $?
                done""").successLines())
                .containsExactly(
                        "a=b 0027 250 SigBlk: 0000000000000000 SigIgn: 0000000000000000",
                        "0, 1, 2, 3, 4, 41",
                        "126",
                        "139");
    }

    /** The first rank stays unreaped while its child lives, which must not hide the end of the second. */
    @Test
    void anEndIsSeenBesideARankThatIsNotReaped() {
        Run.Result result = floor.shell("""
                muster run -n 2 --oversubscribe sh -c 'if [ $MUSTER_RANK = 0 ]; then echo $$ >first; sleep 1000 & exit; fi
                  until [ -s first ] && grep -q "^State:.Z" /proc/$(cat first)/status; do sleep 0.05; done; exit 7'""");

        assertThat(result.failure(7)).contains("rank 1");
    }

    @Test
    void bytesReachAnotherHostAndComeBack() {
        floor.shell("head -c 3000000 /dev/urandom >in; $RUN --stdin 1 cat <in >out && cmp in out")
                .success();
    }

    @Test
    void signalsReachTheRanks() {
        try (Run run =
                floor.startShell("exec $RUN sh -c 'trap \"echo got\" USR1; echo up; while :; do sleep 0.05; done'")) {
            run.awaitLines(2);
            run.signal("USR1");
            assertThat(run.awaitLines(4)).containsExactly("up", "up", "got", "got");
            run.signal("TERM");
            assertThat(run.finish().status()).isEqualTo(143);
        }
    }

    /** A script's "&" leaves SIGINT ignored, and this env cannot undo that. */
    @Test
    void anEarlyInterruptIsNotLost() {
        assertThat(floor.env("PERL5OPT", "-Mabsent").shell("""
                muster run -n 1 sleep 30 2>/dev/null &
                until [[ $(</proc/$!/comm) == java || ! -e /proc/$! ]]; do :; done
                kill -INT $!; wait $!; echo $?""").lines()).containsExactly("130");
    }

    @Test
    void theGuardianRunsOnTheOldShell() {
        try (Run run =
                floor.env("TMPDIR", folder).startShell("exec muster run -n 1 sh -c 'echo $$; exec sleep 1000'")) {
            long rank = Long.parseLong(run.awaitLines(1).getFirst());
            run.signal("KILL");
            Run.await(
                    () -> "the end of rank " + rank + " and its folders",
                    () -> ProcFiles.read(rank, "cmdline").isEmpty()
                            && List.of(folder.toFile().list()).equals(List.of("agent")));
        }
    }
}
