package dev.muster.sim.scenario;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.sim.cluster.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The hosts of a run, which are n1, n2 and so on, and its jobs.
 *
 * @param headRunsRanks whether the head is on n1, or on a host of its own
 * @param isDvm if not, there is one job, and the head ends with it
 * @param resizes whether the DVM's last host is added late, and the one before it is drained
 */
public record Scenario(
        int hosts, int slotsPerHost, boolean headRunsRanks, boolean isDvm, boolean resizes, List<JobScript> jobs) {
    /** More than the runtime's windows, so that the flow has to wait for credit. */
    private static final int HEAVY_OUTPUT = 1 << 20;

    private static final int HEAVY_INPUT = 7 << 20;

    /** {@code canSave} says whether the installation has what snapshots need. */
    public static Scenario draw(SplittableRandom random, List<String> errmgrs, boolean canSave) {
        int slots = random.nextInt(1, 4);
        List<JobScript> jobs = new ArrayList<>();
        if (random.nextInt(4) > 0) {
            int nodes = random.nextInt(1, random.nextInt(4) > 0 ? 9 : 41);
            int workers = random.nextInt(4) == 0 ? random.nextInt(1, 5) : 0;
            jobs.add(drawJob(random, nodes * slots, pick(errmgrs, random), canSave, workers, 0));
            int hosts = nodes + Math.ceilDiv(workers, slots) + random.nextInt(4);
            return new Scenario(hosts, slots, random.nextBoolean(), random.nextInt(8) == 0, false, jobs);
        }
        int nodes = random.nextInt(1, 7);
        long submitNs = 0;
        for (int left = random.nextInt(2, 6); left > 0; left--) {
            submitNs += random.nextLong(pick(List.of(1L, 300 * Timeline.MS), random));
            jobs.add(
                    drawJob(random, random.nextInt(1, nodes * slots + 1), pick(errmgrs, random), canSave, 0, submitNs));
        }
        boolean resizes = random.nextInt(3) == 0;
        return new Scenario(
                nodes + (resizes ? 2 : random.nextInt(2)), slots, random.nextBoolean(), true, resizes, jobs);
    }

    private static JobScript drawJob(
            SplittableRandom random, int ranks, String errmgr, boolean canSave, int workers, long submitNs) {
        List<JobScript.Step> steps = new ArrayList<>();
        for (int left = random.nextInt(2, 7); left > 0; left--) {
            Ranges who = switch (random.nextInt(4)) {
                case 0 ->
                    Ranges.of(
                            random.ints(random.nextInt(1, ranks + 1), 0, ranks).toArray());
                case 1 ->
                    steps.isEmpty() ? Ranges.below(ranks) : steps.getLast().fence();
                default -> Ranges.below(ranks);
            };
            boolean barrier = random.nextInt(3) == 0;
            // That errmgr is for ranks that do not depend on each other.
            steps.add(new JobScript.Step(
                    errmgr.equals("restart") ? Ranges.NONE : who,
                    barrier ? 0 : pick(List.of(0, 1, 40, 3000), random),
                    barrier));
        }
        boolean heavy = ranks <= 8 && random.nextInt(5) == 0;
        JobScript.Input input = new JobScript.Input(
                random.nextInt(3) == 0 ? LaunchSpec.ALL_RANKS : random.nextInt(ranks),
                heavy && random.nextBoolean() ? HEAVY_INPUT : pick(List.of(0, 100, 10_000, 100_000), random),
                random.nextBoolean());
        return new JobScript(
                ranks,
                random.nextBoolean(),
                errmgr,
                steps,
                heavy && input.bytes() < HEAVY_INPUT ? HEAVY_OUTPUT : pick(List.of(0, 0, 64, 96), random),
                input.bytes() == HEAVY_INPUT || random.nextBoolean() ? input : JobScript.Input.NONE,
                canSave && random.nextInt(3) == 0,
                workers,
                submitNs);
    }

    public static <T> T pick(List<T> choices, SplittableRandom random) {
        if (choices.isEmpty()) {
            throw new Refusal("all components of a framework are left out", "Allow at least one with --mca.");
        }
        return choices.get(random.nextInt(choices.size()));
    }

    public String headHost() {
        return headRunsRanks ? "n1" : "head";
    }

    /** How many hosts the job can do without. */
    public int sparesOf(JobScript job) {
        return hosts - (resizes ? 2 : 0) - Math.ceilDiv(job.ranks() + job.workers(), slotsPerHost);
    }

    /** Asks for the hosts from {@code first} to {@code last}. */
    public String hostList(int first, int last) {
        return "n[" + first + "-" + last + "]:" + slotsPerHost;
    }

    @Override
    public String toString() {
        return (isDvm ? "a DVM" : "a plain run") + " on " + hosts + " hosts of " + slotsPerHost + " slots, headed by "
                + headHost() + (resizes ? ", with one host added and one drained" : "");
    }
}
