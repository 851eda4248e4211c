package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * An ordinary user's jobs on hosts that show neither Muster nor Java, and share no folder that the user can write to. node1 has no
 * bash, node2 has only busybox for sh and tar, and node3 has bash. The cluster is this class's own, since its hosts are changed.
 */
class BareNodesTest {
    private static final String TOOL = Muster.ROOT + "/itests/tools/testcluster";
    private static final String NAME = "bare" + ProcessHandle.current().pid();
    private static final String SENT = "sent a copy of Muster to ";

    /** The head sees the installation at /mnt/muster, and the tests' programs at /mnt/bin. */
    private static final String PREPARE = """
            state=/run/testcluster/$TESTCLUSTER
            { cat /etc/passwd; echo 'guest:*:4321:4321::/mnt/guest:/bin/sh'; } >/mnt/passwd
            mount --bind /mnt/passwd /etc/passwd
            mkdir -p /mnt/guest/.ssh
            cp "$state/user_key" /mnt/guest/.ssh/key
            chown -R 4321:4321 /mnt/guest
            mount --bind /mnt/guest "$state/home"
            chmod 755 /mnt
            if [ "$(hostname)" = head ]; then
              mkdir /mnt/muster /mnt/bin
              mount --bind "$1" /mnt/muster
              cp "$3" /mnt/bin/check
              exit
            fi
            for folder in "$1" "$2" /usr/lib/jvm; do
              [ ! -d "$folder" ] || mount -t tmpfs -o ro none "$folder"
            done
            if [ "$(hostname)" = node2 ]; then
              for tool in sh tar head; do mount --bind /bin/busybox "$(command -v $tool)"; done
            fi
            [ "$(hostname)" = node3 ] || mount --bind /dev/null /bin/bash
            """;

    /** Runs its command as {@code docker exec} would, with no shell in between. All of its hosts share the head's folders. */
    private static final String EXEC = "--mca oob stdio --prefix /nowhere --mca plm_ssh_agent ";

    @BeforeAll
    static void makeHosts() {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        Needs.file("/bin/busybox");
        control("up", "3");
        String java = System.getProperty("java.home");
        for (String host : new String[] {"head", "node1", "node2", "node3"}) {
            control("run", host, "sh", "-ec", PREPARE, "sh", Muster.HOME.toString(), java, Mpi.OMPI4.check());
        }
    }

    @AfterAll
    static void removeHosts() {
        control("down");
    }

    private static String control(String... arguments) {
        Stream<String> command = Stream.concat(Stream.of("env", "TESTCLUSTER=" + NAME, TOOL), Stream.of(arguments));
        return Run.toEnd(command.toArray(String[]::new)).success();
    }

    private static Run.Result asGuest(String script) {
        return Muster.local()
                .env("TESTCLUSTER", NAME)
                .env("PATH", "/mnt/muster/bin:/usr/sbin:/usr/bin")
                .env("HOME", "/mnt/guest")
                .env("MUSTER_MCA_plm_ssh_args", script.contains(EXEC) ? "" : "-i /mnt/guest/.ssh/key")
                .under(TOOL, "run", "head", "setpriv", "--reuid=4321", "--regid=4321", "--clear-groups")
                .shell("cd\n" + script);
    }

    @Test
    void anMpiJobRunsFromCopiesThatGoDownTheTreeAndTheNextRunSendsNothing() {
        String run = "muster run --preload-muster --mca oob stdio --mca routed_tree_radix 1 --mca plm_base_verbose 1"
                + " -H node1,node2,node3 --bind-to none ";
        Run.Result first = asGuest(run + "--preload-binary --mca pmi_pmix_isolate 1 " + Mpi.QUICK + " /mnt/bin/check");
        assertThat(first.status()).as(first.err()).isZero();
        assertThat(first.out()).contains("ok size=3 nodes=3");
        assertThat(first.err().lines().filter(line -> line.contains(SENT)))
                .satisfiesExactly(
                        line -> assertThat(line).contains("[head]", SENT + "node1"),
                        line -> assertThat(line).contains("[node1]", SENT + "node2"),
                        line -> assertThat(line).contains("[node2]", SENT + "node3"));

        // Each says who it is, whether the AOT cache and the stub serve, and on how many outer addresses Java listens.
        Run.Result second = asGuest(run + """
                sh -c 'echo $(id -un) $(grep -o "daemon.aot\\|-$(uname -m).so" /proc/$PPID/maps | sort -u | wc -l) \\
                  $(ss -Hltnp | grep -v 127.0.0.1 | grep -c java)'""");
        assertThat(second.lines()).as(second.err()).containsExactly("guest 2 0", "guest 2 0", "guest 2 0");
        assertThat(second.err()).doesNotContain(SENT);
    }

    @Test
    void hostsThatShareAHomeFetchOneCopyThroughAnAgentThatRunsNoShell() {
        Run.Result result = asGuest("""
                echo 'shift; exec "$@"' >exec
                muster run --preload-muster %s 'sh exec' --mca plm_base_verbose 1 \\
                  --mca plm_base_preload_dir "$HOME/shared home" -H 'pod[1-3]' printenv MUSTER_RANK | sort
                ls 'shared home' | wc -l
                rm -r 'shared home'
                """.formatted(EXEC));
        assertThat(result.lines()).as(result.err()).containsExactly("0", "1", "2", "1");
        assertThat(result.err()).containsOnlyOnce(SENT);
    }

    @Test
    void aTransferThatIsCutShortLeavesNothing() {
        Run.Result result = asGuest("""
                echo 'shift; dd bs=64k count=40 status=none | "$@"' >cut
                muster run --preload-muster %s 'sh cut' --mca plm_base_preload_dir "$HOME/cut-short" -H pod1 true
                echo "$? $(ls -A cut-short)"
                """.formatted(EXEC));
        assertThat(result.lines()).containsExactly("125 ");
        assertThat(result.err()).contains("cannot keep a copy of Muster in /mnt/guest/cut-short: tar:");
    }

    @Test
    void doctorSaysWhyAHostCannotKeepACopy() {
        String mount = "mkdir /mnt/odd; mount -t tmpfs -o uid=4321,$0 none /mnt/odd";
        control("run", "node1", "sh", "-ec", mount, "noexec");
        control("run", "node2", "sh", "-ec", mount, "size=5m");
        control("run", "node3", "sh", "-ec", mount, "ro");
        Run.Result result =
                asGuest("muster doctor --preload-muster --mca plm_base_preload_dir /mnt/odd -H node1,node2,node3");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.out())
                .containsSubsequence("node1: FAILED at preloading", "noexec", "node2", "MB free", "node3", "Read-only")
                .contains("plm_base_preload_dir");
    }

    @Test
    void aHostOfAnotherArchitectureIsSentNothing() {
        Run.Result result = asGuest("""
                echo 'shift; sed -u "s/ muster_arch=[^ ]*/ muster_arch=vax/;/^muster_refuse .cannot keep/{n;q}" | "$@"' >vax
                muster run --preload-muster %s 'sh vax' -H pod1 true
                """.formatted(EXEC));
        assertThat(result.failure(125)).contains("would be for vax", "--prefix");
    }

    @Test
    void withoutTheOptionTheErrorsForAMissingMusterOrJavaNameBoth() {
        assertThat(asGuest("muster run -H node1 true").failure(125)).contains("--prefix", "--preload-muster");
        control("run", "node3", "sh", "-ec", "cp -a \"/proc/$(cat $0)/root/mnt/muster/\" /mnt/other", pidFile());
        assertThat(asGuest("muster run --prefix /mnt/other -H node3 true").failure(125))
                .contains("no JDK 25 on node3", "--prefix", "--preload-muster");
    }

    @Test
    void prefixIsOpenMpisInItsDialectAndIsNotMistakenForThatOutside() {
        assertThat(asGuest("muster run --mca dialect ompi -n 1 --prefix /usr printenv PATH")
                        .success())
                .startsWith("/usr/bin:");
        assertThat(asGuest("muster run --prefix /usr true").failure(125)).contains("has Open MPI", "--app-prefix");
    }

    private static String pidFile() {
        return "/run/testcluster/" + NAME + "/head.pid";
    }

    @Test
    void prefixNamesAnotherPathForAnAgentThatTakesTheHostInItsMiddle() {
        assertThat(asGuest("""
                                ln -s /mnt/muster 'other path'
                                muster run --prefix "$HOME/other path" --mca oob stdio --mca plm_ssh_args '' \\
                                  --mca plm_ssh_agent 'env POD={host} nice --' -H pod1 sh -c 'tr "\\0" "\\n" </proc/$PPID/environ' | grep ^POD=
                                """).successLines()).containsExactly("POD=pod1");
    }
}
