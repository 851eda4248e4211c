package dev.muster.sim;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Catalog;
import dev.muster.mca.Settings;
import dev.muster.odls.RankSignal;
import dev.muster.routed.Routed;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.job.HeadJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * The run of one seed, which decides the job, the components and the faults.
 *
 * @param story what was run, and what befell it
 * @param history a digest of every frame's time, ends and length
 * @param status the job's exit status, or -1 after a violation
 * @param message the job's last
 * @param violation empty if the checkers found nothing
 */
public record Trial(long seed, List<String> story, String history, int status, String message, String violation) {
    private static final long MS = 1_000_000;

    /** Far beyond all the faults and timeouts of a run, added up. */
    private static final long LIMIT_NS = 1_800_000 * MS;

    /** Runs the seed's job without faults, which shows how many frames there are to strike, and then with them. */
    public static Trial run(Catalog catalog, Settings given, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Settings settings = World.copy(given);
        String errmgr = pick(World.allowed(Frameworks.ERRMGR, catalog, settings), random);
        settings.set(Errmgr.FRAMEWORK, errmgr, World.SOURCE);
        Job job = drawJob(random, errmgr);
        String story = job.nodes() + " nodes of " + job.ranksPerNode() + " ranks, "
                + job.script().size() + " fences, " + job.spareNodes() + " spares, with errmgr=" + errmgr
                + drawComponents(catalog, settings, random);
        World calm = new World(catalog, settings, job, seed);
        Trial undisturbed = attempt(calm, seed, story);
        if (!undisturbed.violation.isEmpty() || calm.traffic.messages() == 0) {
            return undisturbed;
        }
        List<Faults.Fault> plan = new ArrayList<>();
        List<Faults.Kind> kinds = new ArrayList<>(List.of(Faults.Kind.values()));
        if (random.nextInt(3) == 0) {
            kinds.removeIf(Faults.Kind::isHarmful);
        }
        for (int left = random.nextInt(1, 5); left > 0; left--) {
            plan.add(new Faults.Fault(random.nextLong(calm.traffic.messages()), pick(kinds, random)));
        }
        World stormy = new World(catalog, settings, job, seed);
        stormy.faults = new Faults(stormy, plan);
        return attempt(stormy, seed, story);
    }

    private static Job drawJob(SplittableRandom random, String errmgr) {
        int nodes = random.nextInt(1, random.nextBoolean() ? 9 : 41);
        int ranksPerNode = random.nextInt(1, 4);
        int ranks = nodes * ranksPerNode;
        List<Job.Fence> script = new ArrayList<>();
        // Only independent ranks can be restarted alone.
        boolean alone = errmgr.equals("restart");
        for (int left = alone ? 0 : random.nextInt(2, 8); left > 0; left--) {
            Ranges who = switch (random.nextInt(4)) {
                case 0 ->
                    Ranges.of(
                            random.ints(random.nextInt(1, ranks + 1), 0, ranks).toArray());
                case 1 ->
                    script.isEmpty() ? Ranges.below(ranks) : script.getLast().ranks();
                default -> Ranges.below(ranks);
            };
            boolean barrier = random.nextInt(3) == 0;
            script.add(new Job.Fence(who, barrier ? 0 : pick(List.of(0, 1, 40, 3000), random), barrier));
        }
        boolean restarts = alone || errmgr.equals("autor");
        return new Job(
                nodes,
                ranksPerNode,
                random.nextBoolean(),
                random.nextBoolean(),
                script,
                restarts ? random.nextInt(4) : 0,
                restarts);
    }

    /** Sets what the user has left open, and returns it as options. */
    private static String drawComponents(Catalog catalog, Settings settings, SplittableRandom random) {
        List<String> collectives = new ArrayList<>(World.allowed(Frameworks.GRPCOMM, catalog, settings));
        // With all of them, the choice is made for each operation.
        collectives.add(String.join(",", collectives));
        Map<String, String> drawn = new LinkedHashMap<>();
        drawn.put(Grpcomm.FRAMEWORK, pick(collectives, random));
        drawn.put(Routed.FRAMEWORK, pick(World.allowed(Frameworks.ROUTED, catalog, settings), random));
        drawn.forEach((name, value) -> settings.set(name, value, World.SOURCE));
        Map<String, String> unlessGiven = new LinkedHashMap<>();
        unlessGiven.put("routed_tree_radix", pick(List.of("1", "2", "3", "5", "32"), random));
        unlessGiven.put(SimOob.ANY_PEER.name(), Boolean.toString(random.nextInt(5) > 0));
        unlessGiven.forEach((name, value) -> {
            if (settings.source(name).equals("default")) {
                settings.set(name, value, World.SOURCE);
                drawn.put(name, value);
            }
        });
        StringBuilder text = new StringBuilder();
        drawn.forEach((name, value) -> text.append(' ').append(name).append('=').append(value));
        return text.toString();
    }

    private static <T> T pick(List<T> choices, SplittableRandom random) {
        if (choices.isEmpty()) {
            throw new Refusal("all components of a framework are left out", "Allow at least one with --mca.");
        }
        return choices.get(random.nextInt(choices.size()));
    }

    private static Trial attempt(World world, long seed, String job) {
        long computeNs = pick(List.of(1L, MS, 200 * MS), world.random);
        HeadJob head = world.startHead();
        SimNode headNode = world.processes.getFirst();
        world.pace = (node, rank) -> {
            node.afterNs(world.random.nextLong(computeNs), rank);
            if (world.random.nextInt(2 * world.job.ranks()) == 0) {
                headNode.post(() -> interfere(world, head));
            }
        };
        int status = -1;
        String violation = "";
        try {
            world.time.run(LIMIT_NS);
            status = world.end.check(world, world.faults.harms());
        } catch (Violation e) {
            violation = String.valueOf(e.getMessage());
        } catch (RuntimeException e) {
            violation = "a process threw " + e
                    + Arrays.stream(e.getStackTrace())
                            .limit(6)
                            .map(frame -> "\n  at " + frame)
                            .collect(Collectors.joining());
        }
        List<String> story = new ArrayList<>(List.of(job));
        story.addAll(world.faults.log());
        return new Trial(
                seed, story, Long.toHexString(world.traffic.digest()), status, world.end.lastMessage(), violation);
    }

    /** What a user does to a running job. */
    private static void interfere(World world, HeadJob head) {
        if (world.random.nextInt(3) == 0) {
            head.status(_ -> {});
        } else {
            RankSignal signal = world.random.nextBoolean() ? RankSignal.USR1 : RankSignal.USR2;
            world.ranks.signalSent(signal);
            head.signal(signal);
        }
    }
}
