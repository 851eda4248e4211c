package dev.muster.itests.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;

/**
 * The contests of starting ranks through daemons that stand already. Hydra has none, and starts from nothing. A run is a
 * loop of launches, so it includes what a daemon still does for one job while the next begins.
 *
 * @param jobs how many warm the DVM, if not each contest's own number
 * @param withPeers whether the peers' servers are started
 */
record WarmLaunches(Setup setup, Servers servers, OptionalInt jobs, boolean withPeers) {
    private static final Duration LIMIT = Duration.ofSeconds(40);
    private static final String TRUE = "/bin/true";

    /** @param loop the launches in a run of Muster */
    private record Job(int ranks, int nodes, int warmUps, int loop, int peerLoop, Duration prunLimit) {}

    Contest few() throws IOException, InterruptedException {
        return contest("`-n 4 /bin/true`", 0.8, 15, new Job(4, 0, 1000, 20, 20, Duration.ofSeconds(2)));
    }

    Contest many() throws IOException, InterruptedException {
        return contest("`-n 512 /bin/true`", 0.6, 7, new Job(512, 0, 10, 1, 1, Duration.ofSeconds(6)));
    }

    Contest ssh() throws IOException, InterruptedException {
        return contest("`/bin/true` on 16 hosts", 0.1, 7, new Job(16, 16, 200, 10, 1, Duration.ofSeconds(3)));
    }

    private Contest contest(String what, double most, int rounds, Job job) throws IOException, InterruptedException {
        int warmUps = jobs.orElse(job.warmUps);
        List<Contender> contenders = new ArrayList<>(List.of(muster(job, warmUps)));
        if (withPeers) {
            IntFunction<String> hydra = ranks -> Launcher.HYDRA.start(setup, ranks, job.nodes);
            contenders.add(peer(Launcher.HYDRA.title, hydra, Launcher.HYDRA.rankVariable(), job, job.peerLoop, LIMIT));
            contenders.add(prun(job));
            contenders.add(step(job));
        }
        String title = "warm " + what + ", after " + Table.figure("%,.0f", warmUps) + " such jobs";
        return new Contest(title, new Target.Ratio(most, Launcher.HYDRA.title), rounds, LIMIT, contenders);
    }

    private Contender muster(Job job, int warmUps) throws IOException, InterruptedException {
        Dvm dvm = Dvm.start(setup, servers, hostOption(job), setup.scratch());
        // The test hosts share their cores, so each would bind its rank to the same one.
        String options = (job.nodes > 0 ? "--bind-to none " : "") + hostOption(job) + "-n " + job.ranks + " ";
        String launch = dvm.mpirun() + options + TRUE;
        Commands.output(
                "for ((job = 0; job < %d; job++)); do %s </dev/null || exit; done".formatted(warmUps, launch),
                LIMIT.multipliedBy(1 + Math.ceilDiv(warmUps, job.warmUps)));
        return new Contender(
                Launcher.MUSTER.title + ", warm",
                dvm.rollCall(options, job.ranks, Math.max(job.nodes, 1)),
                Trial.looped(launch, job.loop));
    }

    private Contender prun(Job job) throws InterruptedException {
        String uri = Trial.quote(setup.scratch().resolve("prte.uri"));
        String log = Trial.quote(setup.scratch().resolve("prte.log"));
        String prun = Trial.quote(setup.peers().resolve("ompi5/bin/prun"));
        String prte = Trial.quote(setup.peers().resolve("ompi5/bin/prte"));
        servers.startForPeer(
                ": >%3$s; setsid -f %1$s --allow-run-as-root --report-uri %2$s %4$s</dev/null >>%3$s 2>&1; until grep -q 'DVM ready' %3$s; do sleep 0.05; done"
                        .formatted(prte, uri, log, hostOption(job)),
                prun);
        IntFunction<String> start = ranks -> prun + " --allow-run-as-root --dvm-uri file:" + uri
                + " --map-by :oversubscribe --bind-to none " + hostOption(job) + "-n " + ranks + " ";
        // A run is one launch, so that each hang is counted as one.
        return peer("`prun`, warm", start, "PMIX_RANK", job, 1, job.prunLimit);
    }

    private Contender step(Job job) throws IOException, InterruptedException {
        String id = Trial.quote(setup.scratch().resolve("allocation"));
        servers.start(
                "set -o pipefail; salloc --no-shell --exclusive -N %1$d -w 'node[1-%1$d]' 2>&1 | sed -n 's/.*Granted job allocation //p' >%2$s"
                        .formatted(Math.max(job.nodes, 1), id),
                "scancel $(<" + id + ")");
        String allocation = Commands.output("cat " + id);
        IntFunction<String> start =
                ranks -> Launcher.SRUN.start(setup, ranks, job.nodes) + "--jobid " + allocation + " ";
        return peer("a step of `srun`, warm", start, Launcher.SRUN.rankVariable(), job, 1, LIMIT);
    }

    /** A peer compiles nothing as it runs, so a small job warms it up. */
    private static Contender peer(
            String name, IntFunction<String> start, String rankVariable, Job job, int loop, Duration limit) {
        int few = Math.max(4, job.nodes);
        return new Contender(
                name,
                Optional.of(Trial.rollCall(start.apply(few) + "printenv " + rankVariable, few)),
                Trial.looped(start.apply(job.ranks) + TRUE, loop),
                Optional.of(limit));
    }

    private static String hostOption(Job job) {
        return job.nodes > 0 ? "-H " + Launcher.hosts(job.ranks, job.nodes) + " " : "";
    }
}
