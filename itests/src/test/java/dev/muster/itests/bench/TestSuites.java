package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** A suite of short MPI tests under ctest. Muster's time includes the start and the stop of its DVM. */
record TestSuites(Setup setup, OptionalInt jobs) {
    private static final int TESTS = 100;
    private static final int WARM_UP_TESTS = 2;
    private static final int RANKS = 2;
    private static final int AT_ONCE = 8;
    private static final String PARENT = "parent ";

    List<Contest> contests() throws IOException, InterruptedException {
        return List.of(
                contest("Open MPI 4", "ompi4", Launcher.OPEN_MPI_4),
                contest("Open MPI 5", "ompi5", Launcher.OPEN_MPI_5),
                contest("MPICH 4", "mpich4", Launcher.HYDRA),
                contest("MPICH 5", "mpich5", Launcher.HYDRA_5));
    }

    private Contest contest(String library, String suffix, Launcher own) throws IOException, InterruptedException {
        int tests = jobs.orElse(TESTS);
        String program = Trial.quote(setup.peers().resolve("bin/check." + suffix));
        String exec = Launcher.MUSTER.program(setup) + " dvm exec -- ";
        // By default a test waits for free cores, while the library's launcher starts all that ctest gives it.
        String execAtOnce = Launcher.MUSTER.program(setup) + " dvm exec --mca rmaps_base_slot_wait 0 -- ";
        String ours = Trial.quote(setup.mpirun()) + " -n " + RANKS + " ";
        String theirs =
                own.program(setup) + (suffix.startsWith("ompi") ? " --allow-run-as-root" : "") + " -n " + RANKS + " ";
        return new Contest(
                "warm `ctest -j%d`: %d tests of %d ranks of %s".formatted(AT_ONCE, tests, RANKS, library),
                new Target.Ratio(0.9, own.title),
                1,
                Duration.ofSeconds(30 + 3L * tests),
                List.of(
                        new Contender(
                                Launcher.MUSTER.title + ", with the DVM's start and stop",
                                withOneParent(exec, ours, program),
                                suite(exec, ours + program, tests)),
                        new Contender(
                                own.title,
                                suite("", theirs + program, WARM_UP_TESTS),
                                suite("", theirs + program, tests)),
                        new Contender(
                                Launcher.MUSTER.title + ", the same with `rmaps_base_slot_wait` 0",
                                withOneParent(execAtOnce, ours, program),
                                suite(execAtOnce, ours + program, tests))));
    }

    /** The ranks of all tests have the same parent only if one DVM ran them. */
    Trial withOneParent(String wrapper, String start, String program) throws IOException, InterruptedException {
        Trial suite = suite(wrapper, start + "sh -c 'echo " + PARENT + "$PPID; exec \"$0\"' " + program, WARM_UP_TESTS);
        return new Trial(
                suite.command(),
                "",
                suite.check()
                        .and(out -> printed(out).stream()
                                        .filter(line -> line.startsWith(PARENT))
                                        .distinct()
                                        .count()
                                == 1));
    }

    /** A pattern in a test's properties would make ctest ignore its status, so the output is checked here. */
    Trial suite(String wrapper, String command, int tests) throws IOException, InterruptedException {
        // Bash splits the command into words, and CMake takes them in brackets as they are.
        String test = Commands.output("printf ' [=[%s]=]' " + command);
        Path folder = Files.createTempDirectory(setup.scratch(), "suite");
        Files.write(
                folder.resolve("CTestTestfile.cmake"),
                IntStream.range(0, tests)
                        .mapToObj(number -> "add_test(t" + number + " " + test + ")")
                        .toList());
        String passed = "ok size=" + RANKS + " nodes=1";
        return new Trial(
                wrapper + "ctest -V -j" + AT_ONCE + " --test-dir " + Trial.quote(folder),
                "",
                out -> printed(out).stream().filter(passed::equals).count() == tests);
    }

    /** The tests' lines, without the number that ctest puts before each. */
    private static List<String> printed(String out) {
        return out.lines()
                .filter(line -> line.matches("\\d+: .*"))
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .toList();
    }
}
