package dev.muster.sim;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.iof.Iof;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.Selection;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.Odls;
import dev.muster.oob.Oob;
import dev.muster.plm.Plm;
import dev.muster.pmi.Pmi;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.Installation;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.snapshots.JobSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/** One run of one job: the processes, their clock and network, and the checkers that watch them. */
final class World {
    static final String VERSION = "simulated";
    static final String SOURCE = "the simulator";

    final Timeline time = new Timeline();
    final List<SimNode> processes = new ArrayList<>();
    final Catalog catalog;
    final Job job;
    final Model model;
    final Topology machine;
    final SplittableRandom random;
    /** That of the newest launch. */
    FenceChecker fences;

    final RankChecker ranks;
    final EndChecker end = new EndChecker();

    Traffic traffic = new Traffic();
    Faults faults = new Faults(this, List.of());

    /** Lets a rank go on to its next fence or its exit, when it has computed for long enough. */
    BiConsumer<SimNode, Runnable> pace = SimNode::post;

    private final Settings settings;
    private final Map<String, FenceChecker> fencesOfLaunch = new HashMap<>();
    private final Set<String> downHosts = new HashSet<>();

    World(Catalog catalog, Settings given, Job job, long seed) {
        this.catalog = catalog;
        this.job = job;
        settings = copy(given);
        for (String framework : List.of(Oob.FRAMEWORK, Plm.FRAMEWORK, Odls.FRAMEWORK, Pmi.FRAMEWORK, Iof.FRAMEWORK)) {
            settings.set(framework, "sim", SOURCE);
        }
        model = Model.of(settings);
        machine = Topology.uniform(1, job.ranksPerNode(), 1);
        random = new SplittableRandom(seed);
        fences = new FenceChecker(job);
        ranks = new RankChecker(job.ranks());
    }

    static Settings copy(Settings settings) {
        WireWriter out = new WireWriter();
        settings.write(out);
        return Settings.read(new WireReader(out.toBytes()));
    }

    /** Returns the components that the settings allow, the preferred first. */
    static List<String> allowed(Framework<?> framework, Catalog catalog, Settings settings) {
        String name = framework.name();
        return Selection.parse(name, settings.get(framework.selection()))
                .among(name, catalog, settings.source(name))
                .stream()
                .map(ComponentInfo::name)
                .toList();
    }

    /** The job begins once time runs. */
    HeadJob startHead() {
        SimNode node = newProcess(job.headHost(), 0, settings);
        Selector selector = new Selector(catalog, settings, node);
        Head head = new Head(node, selector, new Installation(VERSION, List.of(), List.of()), _ -> false, end::said);
        HeadJob submitted = head.submit(new JobOrder(
                node,
                selector,
                job.request(),
                JobSnapshots.NONE,
                new SimTerminal(node, end::said),
                (taker, _) -> node.post(() -> taker.accept(Bytes.EMPTY)),
                status -> {
                    end.ended(status);
                    node.exit("the head ended");
                }));
        head.stopWhenEmpty();
        return submitted;
    }

    FenceChecker fencesOf(Namespace launch) {
        return fencesOfLaunch.computeIfAbsent(launch.name(), _ -> {
            if (!fencesOfLaunch.isEmpty()) {
                fences = new FenceChecker(job);
            }
            return fences;
        });
    }

    SimNode newProcess(String host, int index, Settings own) {
        processes.add(new SimNode(this, host, index, processes.size(), own));
        return processes.getLast();
    }

    /** As by SIGKILL: the system closes its connections, and the guardian ends its ranks. */
    void kill(SimNode daemon) {
        if (daemon.isAlive()) {
            ranks.diedWith(daemon);
            daemon.exit("the daemon was killed");
        }
    }

    /** As by a power cut. */
    void crash(String host) {
        downHosts.add(host);
        for (SimNode process : processes) {
            if (process.host.equals(host)) {
                ranks.diedWith(process);
                process.vanish();
            }
        }
    }

    boolean isDown(String host) {
        return downHosts.contains(host);
    }
}
