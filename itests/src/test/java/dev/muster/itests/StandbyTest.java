package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Standbys that become ranks at a restart. The module {@code heavy} stands in for PyTorch in all tests but one. */
class StandbyTest {
    private static final String RUN = "muster run --oversubscribe --mca hook_standby_packages heavy ";

    /** Each standby adds its id to a file. */
    private static final String HEAVY = """
            import os, sys
            EARLY = b"MUSTER_STANDBY" in open("/proc/self/cmdline", "rb").read()
            SETTING = os.environ.get("SETTING")
            print("importing", file=sys.stderr)
            if EARLY:
                with open("standbys", "a") as file:
                    print(os.getpid(), file=file)

            def standbys(count):
                import time
                while not os.path.exists("standbys") or len(open("standbys").readlines()) < count:
                    time.sleep(0.01)
                return [int(line) for line in open("standbys")]
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeModule() throws IOException {
        write("heavy.py", HEAVY);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private Muster in(Muster host) {
        return host.in(folder).env("PYTHON", Needs.peer("ml/bin/python")).env("PYTHONPATH", folder);
    }

    private Run.Result shell(String script) {
        return in(Muster.local()).shell(script);
    }

    private List<String> standbys() {
        return Files.exists(folder.resolve("standbys"))
                ? Run.read(folder.resolve("standbys")).lines().toList()
                : List.of();
    }

    @ParameterizedTest
    @ValueSource(strings = {"app/train.py", "-m app.train"})
    void theScriptSeesWhatANewPythonGivesIt(String script) throws IOException {
        write("app/train.py", """
                "A docstring."
                import multiprocessing, os, resource, signal, sys
                from heavy import EARLY
                def child():
                    print("child", __name__)
                if __name__ == "__main__":
                    if os.environ["MUSTER_EPOCH"] == "0":
                        os._exit(1)
                    print(EARLY)
                    print(sys.argv, sys.orig_argv, sys.path, sys.flags, sys.stdout.write_through, sorted(os.environ))
                    print(sorted(globals()), __file__, __doc__, __package__, type(__loader__), __spec__ and __spec__.name)
                    print(os.getsid(0) == os.getpid(), os.getppid() == int(os.environ["HEAD"]), os.sched_getaffinity(0))
                    print(os.umask(0), resource.getrlimit(resource.RLIMIT_NOFILE), sorted(os.listdir("/proc/self/fd")))
                    print(signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM))
                    process = multiprocessing.get_context("spawn").Process(target=child)
                    process.start()
                    process.join()
                    raise ValueError("the end")
                """);
        String line = " --env-for torch -n 1 --bind-to core --max-restarts 1 $PYTHON -u " + script + " -m 'a b'";
        Run.Result usual = shell("HEAD=$$ exec muster run" + line);
        Run.Result early = shell("HEAD=$$ exec " + RUN + line);

        assertThat(usual.out()).as(usual.err()).startsWith("False").contains("True True", "child __mp_main__");
        assertThat(early.out()).as(early.err()).isEqualTo(usual.out().replaceFirst("False", "True"));
        assertThat(early.status()).isEqualTo(usual.status()).isEqualTo(1);
        assertThat(ownErrors(early)).contains("ValueError: the end").isEqualTo(ownErrors(usual));
    }

    private static List<String> ownErrors(Run.Result run) {
        return run.err().lines().filter(line -> !line.startsWith("muster: ")).toList();
    }

    @Test
    void standbysServeEachRestartOnEachHostAndEndWithTheJob() throws IOException {
        write("train.py", """
                import os, time, heavy
                epoch = int(os.environ["TORCHELASTIC_RESTART_COUNT"])
                heavy.standbys(3 * epoch + 3)
                if epoch == 2:
                    print(os.environ["RANK"], heavy.EARLY, os.getpid() in heavy.standbys(0)[3:6])
                elif os.environ["RANK"] == "2":
                    os.kill(os.getpid(), 9)
                else:
                    time.sleep(60)
                """);
        Run.Result result = in(Cluster.head())
                .shell(
                        RUN
                                + "--mca hook_standby_delay 0 --env-for torch -H node1:2,node2:1 --max-restarts 3 $PYTHON train.py");
        assertThat(result.lines())
                .as(result.err())
                .containsExactlyInAnyOrder("0 True True", "1 True True", "2 True True");
        assertThat(result.status()).isZero();
        Cluster.awaitNothingLeft("node1", "node2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            os.environ["SETTING"] = "own" | pass | pass | own | line 2 of
            pass | os.environ.get("MUSTER_EPOCH") | pass | None | an import uses MUSTER_EPOCH
            pass | import socket; kept = socket.socketpair() | pass | None | an import opens a GPU or a socket
            pass | assert not EARLY, "no luck" | pass | None | a standby met AssertionError: no luck
            pass | pass | os.kill(heavy.standbys(1)[0], 9) | None | a standby was killed by SIGKILL
            pass | pass | heavy.standbys(1); open("train.py", "a").write("#") | None | train.py has changed
            """)
    void aStandbyThatIsUnfitCostsOnlyTheSpeed(
            String beforeImport, String inImport, String beforeFailure, String setting, String reason)
            throws IOException {
        write("heavy.py", HEAVY + inImport);
        write("train.py", """
                import os
                %s
                import heavy
                if os.environ["MUSTER_EPOCH"] == "0":
                    %s
                    os._exit(1)
                print(heavy.EARLY, heavy.SETTING)
                """.formatted(beforeImport.equals("pass") ? "" : beforeImport, beforeFailure));
        Run.Result result = shell(RUN + "-n 1 --max-restarts 1 $PYTHON train.py");
        assertThat(result.lines()).as(result.err()).containsExactly("False " + setting);
        assertThat(result.status()).isZero();
        assertThat(result.err()).containsSubsequence("a restart starts Python anew, since ", reason);
    }

    @Test
    void aVariableThatHasChangedGivesANewPython() throws IOException {
        write("train.py", "import heavy\nprint(heavy.EARLY, heavy.SETTING)\nexit(heavy.SETTING != '1')");
        Run.Result result = shell(RUN + "-n 1 --max-restarts 1 --rank-env 'SETTING={epoch}' $PYTHON train.py");
        assertThat(result.lines()).as(result.err()).containsExactly("False 0", "False 1");
        assertThat(result.err()).contains("the variable SETTING has changed");
    }

    @Test
    void aFolderThatIsALinkAndNowLeadsElsewhereGivesANewPython() throws IOException {
        write("v1/train.py", """
                import os, heavy
                heavy.standbys(1)
                os.system("ln -sfn v2 ../current")
                exit(1)
                """);
        write("v2/train.py", "print('v2')");
        Run.Result result =
                shell("ln -s v1 current; " + RUN + "-n 1 --wdir $PWD/current --max-restarts 1 $PYTHON train.py");
        assertThat(result.lines()).as(result.err()).containsExactly("v2");
        assertThat(result.err()).contains("current has changed");
    }

    @Test
    void aJobWithoutRestartsGetsNone() throws IOException {
        write("train.py", "import heavy");
        Run.Result result = shell(RUN + "-n 1 $PYTHON train.py");
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("the job cannot restart, so it gets no standbys");
        assertThat(standbys()).isEmpty();
    }

    @Test
    void aStandbyThatIsStillImportingDoesNotOutliveAKilledHead() throws IOException {
        write("heavy.py", HEAVY + "import time; time.sleep(60)");
        write("train.py", "import heavy");
        try (Run run = in(Muster.local()).startShell("exec " + RUN + "-n 2 --max-restarts 1 $PYTHON train.py")) {
            Run.await(run::toString, () -> standbys().size() == 2);
            run.signal("KILL");
            ProcFiles.awaitEnd(standbys());
        }
    }

    @Test
    void theRealPyTorchTrainsOnInStandbys() {
        Run.Result result = in(Muster.local())
                .env("PYTHON_EXEC", Needs.peer("ml/bin/python"))
                .env("FAIL_ONCE", folder.resolve("killed"))
                .env("CUDA_VISIBLE_DEVICES", "")
                .env("SCRIPT", Muster.ROOT.resolve("itests/programs/ddp.py"))
                .shell("muster run --mca dialect torchrun --mca hook_standby_packages torch --mca hook_base_verbose 1"
                        + " --standalone --nproc-per-node 2 --max-restarts 1 $SCRIPT gloo");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).contains("running again after", "ok size=2");
        assertThat(result.err()).contains("the standbys have become the ranks");
    }
}
