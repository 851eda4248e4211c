package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each job is served by the libpmix of its own program, from 3.2 on. */
class LibpmixSearchTest {
    @TempDir
    Path folder;

    private Run.Result shell(String script) {
        return Cluster.head().in(folder).shell(script);
    }

    @Test
    void openMpi4BringsItsOwnPmix3ToEveryHost() {
        Run.Result result = shell("muster run --mca pmi_base_verbose 1 " + Mpi.QUICK + " -H head:2,node1:1 "
                + Needs.peer("bin/check.ompi41"));
        assertThat(result.out()).as(result.toString()).isEqualTo("ok size=3 nodes=2\n");
        assertThat(result.err().lines())
                .filteredOn(line -> line.contains("mca_pmix_pmix3x.so, OpenPMIx 3.2."))
                .hasSize(2);
    }

    /** The copy has lost the RPATH to its hwloc, so only the wrapper's variable leads there. */
    @Test
    void theLibrariesOfAModuleThatAWrapperLoadsReachTheDaemon() {
        String lib = Needs.peer("pmix6/lib");
        Run.Result result =
                shell("mkdir module; cp " + lib + "/libpmix.so.2 module; muster run -H node1 --pset all sh -c '"
                        + "LD_LIBRARY_PATH=$PWD/module:" + lib + " " + Needs.peer("bin/services.pmix")
                        + " && cat /proc/$PPID/maps'");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).contains("/module/libpmix.so.2", "/pmix6/lib/libhwloc.so", "/pmix6/lib/libevent_core");
    }

    @Test
    void theJobsOfADvmEachGetTheirOwn() {
        Run.Result result = shell("muster dvm start --name own -H head:2 >&2 || exit\n"
                + "trap 'muster dvm stop --name own >&2' EXIT\n"
                + "for program in " + Needs.peer("bin/check.ompi41") + " " + Mpi.OMPI5.check() + "; do\n"
                + "  muster run --dvm own " + Mpi.QUICK + " -n 2 $program || exit\n"
                + "done");
        assertThat(result.out()).as(result.toString()).isEqualTo("ok size=2 nodes=1\n".repeat(2));
    }

    @Test
    void aServerThatCannotReadItsRanksIsNamed() {
        String old = Needs.peer("bin/check.ompi41");
        Run.Result result =
                shell("muster run -H head:2 " + Mpi.QUICK + " sh -c '" + old + " && " + Mpi.OMPI5.check() + "'");
        assertThat(result.status()).as(result.toString()).isEqualTo(125);
        assertThat(result.err()).contains("need 4.1 or newer", "has version 3.2.", "--mca pmi_pmix_library PATH");
    }
}
