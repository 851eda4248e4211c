package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.ExampleProject;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sites' own distributions. */
class DistTest {
    @TempDir
    Path folder;

    private Muster unpack(String name) {
        Muster here = Muster.local().in(folder);
        here.shell("mkdir elsewhere; tar -C elsewhere -xf %s-*.tar.gz; rm -r %s; chmod a+rx .".formatted(name, name))
                .success();
        return here.at(folder.resolve("elsewhere").resolve(name));
    }

    @Test
    void aSitesDistributionRunsMpiAcrossHostsThroughItsOwnComponentAndKeepsItsLocks() throws IOException {
        Muster head = Cluster.head().in(folder).env("TMPDIR", folder);
        Files.copy(ExampleProject.jar("rmaps-racks"), folder.resolve("racks.jar"));
        Files.copy(ExampleProject.jar("dialect-aprun"), folder.resolve("aprun.jar"));
        Files.writeString(folder.resolve("hosts"), "node1 slots=2\nnode2 slots=2\nnode3 slots=2\n");
        Files.writeString(
                folder.resolve("ours.site"),
                Run.read(Muster.HOME.resolve("share/muster/sites/slurm-cluster.site")) + """
                bundles = racks.jar, aprun.jar
                without = dialect-pals
                hostfile = hosts
                default rmaps = racks
                default rmaps_racks_layout = a=node[1-2];b=node3
                locked routed_tree_radix = 2
                locked pml = ob1
                """);
        Muster.local().in(folder).run("dist", "ours.site", "-o", "ours").success();
        Muster site = unpack("ours");

        assertThat(head.at(site.home())
                        .shell("muster run -n 4 %s sh -c 'echo $PMI_RANK $(hostname); exec %s' | sort"
                                .formatted(Mpi.QUICK, Mpi.OMPI4.check()))
                        .successLines())
                .containsExactly("0 node1", "1 node3", "2 node2", "3 node3", "ok size=4 nodes=3");

        assertThat(site.shell("cd elsewhere/ours; echo mpi/* share/modulefiles/*-*-*; mpi/aprun/bin/aprun --version")
                        .success())
                .contains("mpi/aprun mpi/bin mpi/hydra mpi/intel mpi/ompi ", "muster-mpirun-aprun", "Cray's aprun")
                .doesNotContain("pals");

        assertThat(site.run("info", "--mca", "routed_radix", "2").success())
                .contains("grpcomm = hier", "routed_tree_radix = 2  (locked by the site", "pml = ob1  (locked");
        Files.writeString(folder.resolve("tune"), "routed_tree_radix = 3");
        for (String attempt : List.of(
                "muster map -H localhost --mca routed_radix 3 true",
                "muster map -H localhost --tune tune true",
                "MUSTER_MCA_routed_tree_radix=3 muster map -H localhost true",
                "muster map -H localhost --oversubscribe true",
                "OMPI_MCA_pml=ucx muster map -H localhost true",
                "muster map -H localhost -x OMPI_MCA_pml=ucx true")) {
            assertThat(site.shell(attempt).failure(125)).contains("this site has locked");
        }
        assertThat(site.shell("muster map -H localhost:1 --mca rmaps ppr -n 2 -ppn 2 true")
                        .failure(125))
                .contains("too few slots")
                .doesNotContain("oversubscribe");
    }

    @Test
    void theJlinkArchiveNeedsNoJavaAndItsCacheIsNeverRequired() {
        Needs.root();
        Muster.local()
                .in(folder)
                .run("dist", Muster.HOME + "/share/muster/sites/minimal.site", "--jlink", "-o", "small")
                .success();
        Muster site = unpack("small");
        Muster nobody = site.under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
        site.shell("ln -s elsewhere/small link; chmod -R a-w elsewhere").success();
        String tenAtOnce = """
                for run in {1..10}; do
                  env -i PATH=/nowhere link/bin/muster run -n 1 /bin/sh -c '/bin/cat /proc/$PPID/maps' |
                    grep -oE 'runtime/bin/java$|[.]aot$' | sort -u | xargs &
                done; wait""";
        assertThat(nobody.shell(tenAtOnce).successLines()).hasSize(10).containsOnly(".aot runtime/bin/java");

        site.shell("touch -d yesterday link/lib/dev.muster.runtime.jar").success();
        assertThat(nobody.shell(tenAtOnce.replace("{1..10}", "1")).successLines())
                .containsOnly("runtime/bin/java");
    }

    @Test
    void aRefusalLeavesNothingAndLosesNothing() {
        Muster muster = Muster.local().in(folder);
        assertThat(muster.shell("echo 'default routed_tree_radix = 0' >site; muster dist site -o out")
                        .failure(125))
                .contains("routed_tree_radix cannot be '0'", "site, line 1");
        assertThat(muster.shell("mkdir mine; : >site; : >mine/notes; muster dist site -o mine")
                        .failure(125))
                .contains("holds notes");
        assertThat(muster.shell("find . | sort").successLines())
                .containsExactly(".", "./mine", "./mine/notes", "./site");
    }
}
