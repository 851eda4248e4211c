package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Muster under other tools: mpirun's names, environment modules, and CMake. */
class FittingInTest {
    @TempDir
    static Path folder;

    private static Muster moved;

    @BeforeAll
    static void moveTheInstallation() {
        moved = Muster.local()
                .in(folder)
                .copiedTo(folder.resolve("moved here"))
                .env("PATH", "/usr/bin:/bin")
                .env("MOVED", folder.resolve("moved here"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpirun", "mpiexec"})
    void theUsualNamesAreMusterRunThroughAChainOfLinks(String name) {
        Muster muster = moved.env("NAME", name);
        muster.shell("mkdir -p links; ln -s \"../moved here/mpi/bin/$NAME\" links/$NAME; ln -s links/$NAME $NAME")
                .success();
        assertThat(muster.shell("PATH= ./$NAME -n 2 /bin/echo 'a  b' ''").success())
                .isEqualTo("a  b \na  b \n");
        assertThat(muster.shell("./$NAME --version").success())
                .isEqualTo(moved.run("--version").success());
        assertThat(muster.shell("./$NAME -np 1 sh -c 'exit 7'").failure(7)).contains("rank 0");
    }

    @ParameterizedTest
    @CsvSource({"ompi,orterun", "hydra,mpiexec.hydra", "intel,mpirun", "pals,mpiexec", "torchrun,torchrun"})
    void aDialectsCommandChoosesItThroughALink(String dialect, String name) {
        Muster muster = moved.env("DIALECT", dialect).env("NAME", name);
        assertThat(muster.shell("ln -s \"moved here/mpi/$DIALECT/bin/$NAME\" $DIALECT; PATH= ./$DIALECT --version")
                        .success())
                .isEqualTo(moved.run("run", "--mca", "dialect", dialect, "--version")
                        .success())
                .isNotEqualTo(moved.run("--version").success());
    }

    @Test
    void aRankDoesNotInheritTheDialectOfItsCommand() {
        assertThat(moved.shell("\"$MOVED\"/mpi/hydra/bin/mpiexec -n 1 \"$MOVED\"/mpi/bin/mpirun --version")
                        .success())
                .isEqualTo(moved.run("--version").success());
    }

    @Test
    void aVariableChoosesTheDialectOfThePlainCommands() {
        assertThat(moved.shell("MUSTER_MCA_dialect=hydra \"$MOVED\"/mpi/bin/mpirun --version")
                        .success())
                .isEqualTo(moved.shell("MUSTER_MCA_dialect=pals \"$MOVED\"/mpi/hydra/bin/mpirun --version")
                        .success())
                .contains("Hydra");
    }

    @Test
    void ranksGetTheSameEnvironmentUnderEitherName() {
        String job = "env IFS=x PS1=p OLDPWD=/gone SHLVL=5 \"$MOVED\"/%s -n 1 printenv IFS PS1 OLDPWD SHLVL";
        assertThat(moved.shell(job.formatted("mpi/bin/mpirun")).success())
                .startsWith("x\np\n/gone\n")
                .isEqualTo(moved.shell(job.formatted("bin/muster run")).success());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "module use \"$MOVED/share/modulefiles\"",
                "mkdir site; ln -s \"$MOVED\"/share/modulefiles/* site; module use $PWD/site"
            })
    void theModulesFindTheirInstallationAndUnloadWithoutATrace(String use) {
        Needs.file("/usr/bin/mandb");
        List<String> lines = moved.shell(
                        "source " + Needs.file("/usr/share/modules/init/bash") + "; " + use + "\n" + """
                state() { echo "$PATH ${MANPATH-} ${XDG_DATA_DIRS-}"; }
                before=$(state)
                module load muster
                type -P muster; man -w muster; muster run -n 1 echo ran
                ls "${XDG_DATA_DIRS%%:*}/bash-completion/completions"
                [[ $(manpath -q) == */usr/share/man* && $(type -P mpirun) != "$MOVED"* ]] && echo hides nothing
                module load muster-mpirun
                type -P mpiexec
                module load muster-mpirun-ompi 2>/dev/null || echo conflicts
                module switch muster-mpirun muster-mpirun-ompi
                type -P mpiexec
                module unload muster-mpirun-ompi muster
                [[ $(state) == "$before" ]] && echo restored || state""")
                .successLines();
        assertThat(lines)
                .containsExactly(
                        moved.home() + "/bin/muster",
                        moved.home() + "/share/man/man1/muster.1",
                        "ran",
                        "muster",
                        "hides nothing",
                        moved.home() + "/mpi/bin/mpiexec",
                        "conflicts",
                        moved.home() + "/mpi/ompi/bin/mpiexec",
                        "restored");
    }

    /** Without an option, FindMPI looks for the compiler beside our mpiexec, and must go on to the system's. */
    @ParameterizedTest
    @ValueSource(strings = {"", "-DMPI_C_COMPILER=/usr/bin/mpicc.mpich"})
    void aCmakeProjectPassesItsTests(String option, @TempDir Path build) {
        Needs.file("/usr/bin/cmake");
        Needs.file("/usr/bin/mpicc.mpich");
        Needs.file("/usr/bin/mpicc.openmpi");
        Run.Result result = Cluster.head()
                .in(build)
                .env("MPIEXEC", moved.home() + "/mpi/bin/mpiexec")
                .env("MEETING", build)
                .env("PROJECT", Muster.ROOT + "/itests/programs/cmake")
                .shell("cmake -DMPIEXEC_EXECUTABLE=\"$MPIEXEC\" " + option
                        + " \"$PROJECT\" && cmake --build . && ctest -V");
        assertThat(result.success())
                .contains("0 tests failed out of 4", "muster: rank 1 on head called MPI_Abort with code 3");
    }
}
