package dev.muster.server.node;

import dev.muster.mca.Selector;
import dev.muster.odls.Conditions;
import dev.muster.posix.process.ThisProcess;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.doctor.Doctor;
import dev.muster.runtime.head.Preview;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.placement.Planner;
import dev.muster.runtime.protocol.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes this process a head that asks hosts about a job, and does not run it. */
public final class DryRun {
    private DryRun() {}

    /** Returns where the ranks would go, on hosts that have their own topologies or the {@code assumed} one. Or refuses. */
    public static Preview.Result map(
            Invocation invocation, Configuration configuration, JobRequest job, Optional<Topology> assumed) {
        RealNode node = invocation.openNode(0, configuration.settings());
        UserTerminal terminal = invocation.terminal();
        List<Supplier<Preview.Result>> outcome = new ArrayList<>();
        Preview preview =
                new Preview(node, configuration.selector(node), invocation.installation(), terminal::say, result -> {
                    outcome.add(result);
                    terminal.whenWritten(node.loop()::stop);
                });
        node.loop().post(() -> preview.start(job, assumed, new ThisMachine(node, configuration.selector(node))));
        node.loop().run();
        return outcome.getFirst().get();
    }

    /** Tries each step of a launch, and returns what was found on each host. */
    public static Map<String, List<Finding>> examine(
            Invocation invocation, Configuration configuration, PlacementRequest hosts, Conditions conditions) {
        RealNode node = invocation.openNode(0, configuration.settings());
        Selector selector = configuration.selector(node);
        Planner planner = selector.retry(() -> new Planner(
                node,
                selector.inTurn(Frameworks.RAS),
                selector.inTurn(Frameworks.RMAPS),
                hosts,
                new ThisMachine(node, selector)));
        Map<String, List<Finding>> findings = new LinkedHashMap<>();
        Doctor doctor = new Doctor(node, selector, conditions, ThisProcess.directory(), found -> {
            findings.putAll(found);
            node.loop().stop();
        });
        doctor.examine(planner.hosts(), invocation.installation());
        node.loop().run();
        return findings;
    }
}
