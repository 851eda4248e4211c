package dev.muster.itests.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The contests of starting ranks. The peers warm up on a small job, which is enough to bring their files into memory. */
record Launches(Setup setup) {
    private static final Duration LIMIT = Duration.ofSeconds(40);

    Contest few() {
        Target target = new Target.Ratio(2.5, Launcher.OPEN_MPI_4.title);
        return new Contest("`-n 4 /bin/true`", target, 21, Duration.ofSeconds(10), all(4, 0));
    }

    Contest many() {
        List<Contender> contenders = new ArrayList<>(all(512, 0));
        Trial loop = Trial.printing(Trial.quote(setup.scratch().resolve("spawn_loop")) + " 512 /bin/true", "512");
        contenders.add(new Contender("a bare C loop", loop, loop));
        return new Contest("`-n 512 /bin/true`", new Target.Ratio(0.85, Launcher.HYDRA.title), 7, LIMIT, contenders);
    }

    Contest ssh() {
        return new Contest(
                "`/bin/true` on 16 hosts", new Target.Ratio(1.4, Launcher.OPEN_MPI_4.title), 5, LIMIT, all(16, 16));
    }

    List<Contest> mpi() {
        return List.of(
                mpi("Open MPI 4", "ompi4", Launcher.OPEN_MPI_4, "pmix"),
                mpi("Open MPI 5", "ompi5", Launcher.OPEN_MPI_5, "pmix"),
                mpi("MPICH 4", "mpich4", Launcher.HYDRA, "pmi2"),
                mpi("MPICH 5", "mpich5", Launcher.HYDRA_5, "pmi2"));
    }

    Contender ofTrue(String name, Launcher launcher, int ranks, int nodes) {
        String start = launcher.start(setup, ranks, nodes);
        String sayRank = "printenv " + launcher.rankVariable();
        Trial warmUp = launcher == Launcher.MUSTER
                ? Trial.rollCall(start + sayRank, ranks)
                : Trial.rollCall(launcher.start(setup, 4, Math.min(nodes, 4)) + sayRank, 4);
        return new Contender(name, warmUp, Trial.printing(start + "/bin/true", ""));
    }

    private List<Contender> all(int ranks, int nodes) {
        return Launcher.USUAL.stream()
                .map(each -> ofTrue(each.title, each, ranks, nodes))
                .toList();
    }

    private Contest mpi(String library, String suffix, Launcher own, String slurmPlugin) {
        String program = Trial.quote(setup.peers().resolve("bin/check." + suffix));
        List<Contender> contenders = new ArrayList<>();
        for (Launcher each : List.of(Launcher.MUSTER, own, Launcher.SRUN)) {
            String rest = (each == Launcher.SRUN ? "--mpi=" + slurmPlugin + " " : "") + program;
            contenders.add(new Contender(each.title, mpiCheck(each, 4, rest), mpiCheck(each, 32, rest)));
        }
        return new Contest(
                "`mpi_check` of " + library + ", 32 ranks", new Target.Ratio(1.0, own.title), 3, LIMIT, contenders);
    }

    private Trial mpiCheck(Launcher launcher, int ranks, String rest) {
        // A library may print warnings there too.
        List<String> expected = List.of("ok size=" + ranks + " nodes=1");
        return new Trial(
                launcher.start(setup, ranks, 0) + rest,
                "",
                out -> out.lines()
                        .filter(line -> line.contains(" size="))
                        .toList()
                        .equals(expected));
    }
}
