package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real ssh as people configure it, and stand-ins for the launchers of PBS and LSF. */
class LaunchersTest {
    private static final String ON_HOST = Muster.ROOT + "/itests/tools/testcluster run ";
    private static final String WITH_CONFIG = "muster run --mca plm_ssh_args \"-F $PWD/config\" ";

    @TempDir
    Path folder;

    private Muster head() {
        return Cluster.head().in(folder);
    }

    private void write(String name, String text) throws IOException {
        assertThat(Files.writeString(folder.resolve(name), text).toFile().setExecutable(true))
                .isTrue();
    }

    private void configure(String settings) throws IOException {
        write("config", settings + "Match all\nInclude /etc/ssh/ssh_config\n");
    }

    @Test
    void noSettingOfSshBreaksALaunchAndNoRunBecomesAMaster() throws IOException {
        configure("""
                ControlMaster auto
                ControlPath /mnt/master-%h
                RemoteCommand tmux
                RequestTTY force
                PermitLocalCommand yes
                LocalCommand cat
                LocalForward 7001 localhost:22
                ExitOnForwardFailure yes
                SessionType none
                StdinNull yes
                ForkAfterAuthentication yes
                IgnoreUnknown UseKeychain
                UseKeychain yes
                """);
        String rank = "sh -c 'hostname; ! ls /mnt/master-* 2>/dev/null'";
        assertThat(head().shell(WITH_CONFIG + "--mca oob stdio -H head,node1,node2 " + rank)
                        .successLines())
                .containsExactlyInAnyOrder("head", "node1", "node2");
    }

    @Test
    void aMasterThatExistsServesAUserWhoCouldNotLogInAgain() throws IOException {
        configure("ControlPath /mnt/open-%h\nPubkeyAuthentication no\n");
        Run.Result result = head().shell("""
                ssh -F config -o PubkeyAuthentication=yes -fMN node1 >/dev/null 2>&1
                trap 'ssh -F config -qO exit node1' EXIT
                """ + WITH_CONFIG + "-H node1 hostname; " + WITH_CONFIG + "-H node2 hostname");
        assertThat(result.out()).isEqualTo("node1\n");
        assertThat(result.err()).contains("Permission denied").doesNotContain("Attempt");
    }

    @Test
    void oneRunsEndLeavesAnothersLoginThroughTheSameJumpHost() throws IOException {
        configure("ControlMaster auto\nControlPath /mnt/jump-%h\nHost node*\nProxyJump head\n");
        Run.Result result = head().shell("""
                RUN -H node1 sh -c 'touch first; until [ -e second ]; do sleep 0.05; done' &
                first=$!
                until [ -e first ]; do sleep 0.05; done
                RUN -H node2 sh -c 'touch second; until [ -e ended ]; do sleep 0.05; done; echo alive' &
                wait $first; touch ended; wait $!; status=$?
                ssh -F config -qO exit head; exit $status
                """.replace("RUN ", WITH_CONFIG));
        assertThat(result.successLines()).containsExactly("alive");
    }

    @Test
    void loginsThatAJumpHostDropsAreTriedAgain() throws IOException {
        configure("Host node*\nProxyJump head:2222\n");
        // One silent caller holds the only place until a login has been dropped.
        Run.Result result = head().shell("""
                sed 's/^MaxStartups.*/MaxStartups 1/' /run/testcluster/$TESTCLUSTER/sshd_config >server
                /usr/sbin/sshd -D -p 2222 -E "$PWD/log" -f server &
                trap "kill $!" EXIT
                until grep -qs listening log; do sleep 0.05; done
                bash -c 'exec 3<>/dev/tcp/head/2222; read <&3; touch held; until grep -q MaxStartups log; do sleep 0.05; done' &
                until [ -e held ]; do sleep 0.05; done
                """ + WITH_CONFIG + "-H node1,node2 hostname");
        assertThat(result.successLines()).containsExactlyInAnyOrder("node1", "node2");
        assertThat(Run.read(folder.resolve("log"))).contains("MaxStartups");
    }

    @Test
    void pbsdshStartsDaemonsAndSshTheOneThatItCannot() throws IOException {
        write("7.server", "head\nnode1\nnode2\n");
        write("pbsdsh", """
                #!/bin/sh
                host=$(sed -n "$(($2 + 1))p" "$PBS_NODEFILE")
                [ $host = node2 ] && { echo error 17000 on spawn >&2; exit 0; }
                shift 3
                ON_HOST $host env -i PATH=/usr/bin:/bin "$@" </dev/null >/dev/null 2>&1
                exit 0
                """.replace("ON_HOST ", ON_HOST));
        Run.Result result = head().env("PBS_JOBID", "7.server")
                .env("PBS_ENVIRONMENT", "PBS_BATCH")
                .env("PBS_NODEFILE", folder.resolve("7.server"))
                .shell("PATH=$PWD:$PATH muster run --mca plm_pbs_shared_folder . "
                        + "sh -c 'echo $(hostname) $(grep -ac briefing= /proc/$PPID/cmdline)'");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).contains("node1 1", "node2 0");
        assertThat(result.err()).contains("on node2, so plm ssh", "error 17000").doesNotContain("node1");
    }

    @Test
    void blaunchStartsDaemons() throws IOException {
        write("blaunch", "#!/bin/sh\nhost=$1; shift; touch used-$host; exec " + ON_HOST + "$host /bin/sh -c \"$*\"\n");
        Run.Result result = head().env("LSB_JOBID", "7")
                .env("LSB_MCPU_HOSTS", "head 1 node1 1")
                .env("LSF_BINDIR", folder)
                .shell("muster run hostname");
        assertThat(result.successLines()).containsExactlyInAnyOrder("head", "node1");
        assertThat(result.err()).isEmpty();
        assertThat(folder.resolve("used-node1")).exists();
    }
}
