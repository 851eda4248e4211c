package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import org.junit.jupiter.api.Test;

/** An ordinary user's ranks in Apptainer's containers. docs/guides/containers-and-conda.md has the everyday cases. */
class ApptainerTest {
    private static Run.Result asUser(String script) {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        Needs.peer("images/ompi5/opt/hello");
        return Muster.local()
                .env("PEERS", Needs.PEERS)
                .under(Muster.ROOT + "/itests/tools/testlogin", "--muster", Muster.HOME.toString())
                .shell("PATH=$PATH:$PEERS/apptainer/bin IMAGE=$PEERS/images/ompi5\n" + script);
    }

    /** Apptainer gives the container a value of its own. */
    @Test
    void theJobsLibraryPathLeadsToALibpmix() {
        Run.Result result = asUser("muster run -n 1 --mca pmi_base_verbose 1 " + Mpi.QUICK
                + " -x LD_LIBRARY_PATH=$PEERS/pmix6/lib apptainer exec $IMAGE /opt/hello");
        assertThat(result.out()).as(result.toString()).isEqualTo("rank 0 of 1 on head\n");
        assertThat(result.err()).contains("/pmix6/lib/libpmix.so");
    }

    @Test
    void aJobIsNotPutIntoTheSharedContainerOfAnother() {
        Run.Result result = asUser("""
                mkfifo started
                muster dvm start -H head:2 >/dev/null
                job() { muster run --dvm default -n 1 apptainer -q exec --sharens "$@"; }
                job $IMAGE sh -c 'echo; until [ -e over ]; do sleep 0.1; done' >started &
                exec 3<started; read <&3
                job $PEERS/images/mpich5 sh -c 'echo too early'; echo status $?
                touch over; wait
                job $PEERS/images/mpich5 sh -c 'echo in its turn'
                muster dvm stop >/dev/null
                """);
        assertThat(result.out()).as(result.toString()).isEqualTo("status 125\nin its turn\n");
        assertThat(result.err()).contains("mpich5 in the container of another job");
    }

    @Test
    void aRankThatIsRestartedAloneJoinsItsJobsSharedContainer() {
        Run.Result result = asUser("""
                cat >rank <<'END'
                [ $MUSTER_RANK = 1 ] || { : >first; until [ -e over ]; do sleep 0.1; done; exit; }
                [ $MUSTER_EPOCH = 1 ] && echo again && : >over
                END
                cat >start <<'END'
                [ $MUSTER_RANK = 0 ] || until [ -e first ]; do sleep 0.1; done
                exec "$@"
                END
                muster run -H head:2 --mca errmgr restart --max-restarts 1 sh start apptainer -q exec --sharens $IMAGE sh rank
                """);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).isEqualTo("again\n");
    }

    @Test
    void stacksShowAProgramWithoutMpiInPlaceOfApptainersStarter() {
        Run.Result result = asUser("""
                mkfifo started
                muster run -n 1 --mca stacks proc apptainer exec $IMAGE sh -c 'echo; exec sleep 300' >started &
                exec 3<started; read <&3
                muster stacks
                kill $!; wait
                """);
        assertThat(result.out()).as(result.toString()).contains("busybox").doesNotContain("starter");
    }
}
