package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.mca.Settings;
import dev.muster.pmi.LaunchDetails;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.launch.JobOutput;
import dev.muster.runtime.placement.Occupancy;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.stall.StallLimit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out the launch messages of one job. */
record LaunchBuilder(Node node, Settings settings, JobRequest request, DaemonTable table, JobOwner owner) {
    private static final int NAMESPACE_SECRET_BYTES = 12;
    private static final int MAX_NAME_NUMBER = 0x7FFF;
    private static final int JOB_KEY_BYTES = 32;
    private static final int OUTPUT_IN_FLIGHT = 16 << 20;
    private static final int MIN_WINDOW = 16 << 10;
    private static final int MAX_WINDOW = 2 << 20;

    /** Which ranks a launch starts, and from what. */
    record Scope(
            int id, int epoch, Ranges ranks, Optional<SavePlan> saving, boolean survivesFailures, int hookChannel) {}

    /** Refuses if the job lacks the rank that is to read its input, or to have the terminal. */
    Namespace namespace(int launch, Plan plan) {
        Ranges readers = request.inputRanks();
        int highest = readers.isEmpty() ? request.inputRank() : readers.get(readers.size() - 1);
        if (highest >= plan.map().size()) {
            throw new Refusal(
                    "--stdin names rank " + highest + ", and the job has only "
                            + Ranges.below(plan.map().size()).named("rank"),
                    "Name one of those, or 'all' or 'none'.");
        }
        if (request.terminalRank() >= plan.map().size()) {
            throw new Refusal(
                    "--tty names rank " + request.terminalRank() + ", and the job has only "
                            + Ranges.below(plan.map().size()).named("rank"),
                    "Name one of those.");
        }
        List<String> hosts = new ArrayList<>();
        plan.hosts().forEach(host -> hosts.add(host.name()));
        // Open MPI 5 tells jobs apart by 16 bits of a hash of the name, and by the number after an @.
        String name = "muster-" + request.conditions().job() + "-"
                + HexFormat.of().formatHex(node.random(NAMESPACE_SECRET_BYTES).toArray()) + "@"
                + (1 + launch % MAX_NAME_NUMBER);
        int universe = settings.get(Frameworks.UNIVERSE_SIZE);
        return new Namespace(
                name, hosts, plan.map(), plan.programSizes(), universe == 0 ? plan.universeSize() : universe);
    }

    /** Returns those of the ranks that read standard input. */
    Ranges readersAmong(Ranges ranks) {
        if (!request.inputRanks().isEmpty()) {
            return ranks.without(ranks.without(request.inputRanks()));
        }
        int reader = request.inputRank();
        return reader == LaunchSpec.ALL_RANKS ? ranks : ranks.contains(reader) ? Ranges.of(reader) : Ranges.NONE;
    }

    Ranges daemonsOf(Plan plan, Ranges ranks) {
        BitSet nodes = new BitSet();
        for (int rank : ranks.toArray()) {
            nodes.set(plan.map().nodeOf(rank));
        }
        List<Integer> daemons = new ArrayList<>();
        for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
            daemons.add(table.daemonOf(plan.hosts().get(node).name()));
        }
        return Ranges.of(daemons);
    }

    /** On another host, a name of loopback would mean that host itself. */
    private String firstHost(Namespace namespace) {
        String name = namespace.hostOf(0);
        return namespace.nodes().size() > 1 && name.matches("(?i)localhost(\\..*)?|127\\.[0-9.]+|\\[?::1]?")
                ? node.hostName()
                : name;
    }

    /** {@code others} is what other jobs hold of the hosts. */
    LaunchSpec spec(
            Scope scope,
            Plan plan,
            Namespace namespace,
            Occupancy others,
            JobOutput output,
            boolean inputInherited,
            @Nullable TerminalAccess terminal) {
        int[] daemonOfNode = new int[plan.hosts().size()];
        Map<Integer, Ranges> heldCpus = new HashMap<>();
        Map<Integer, String> interfaceNames = new HashMap<>();
        for (int position = 0; position < daemonOfNode.length; position++) {
            String host = plan.hosts().get(position).name();
            daemonOfNode[position] = table.daemonOf(host);
            String interfaceName = plan.hosts().get(position).interfaceName();
            if (!interfaceName.isEmpty()) {
                interfaceNames.put(position, interfaceName);
            }
            if (!others.cpusOn(host).isEmpty()) {
                heldCpus.put(position, others.cpusOn(host));
            }
        }
        Map<Integer, String> pinned = new HashMap<>();
        plan.pinned().forEach((rank, cores) -> pinned.put(rank, cores.toString()));
        // One stream keeps the order. Into a pipe C programs write blocks, and errors would land inside their lines.
        boolean oneStream = request.conditions().terminalSize().isPresent() && output.mixesStreams();
        JobPreload preload = request.preload();
        StallLimit stall = request.stall();
        Bytes random = node.random(JOB_KEY_BYTES + LaunchDetails.FABRIC_KEY_BYTES);
        return new LaunchSpec(
                scope.id,
                scope.epoch,
                scope.ranks,
                daemonsOf(plan, scope.ranks).union(Ranges.of(Router.HEAD)),
                namespace,
                TaskMap.of(daemonOfNode),
                Ranges.of(daemonOfNode),
                random.slice(0, JOB_KEY_BYTES),
                owner.fabricKey().orElse(random.slice(JOB_KEY_BYTES)),
                settings,
                owner.parent(),
                new LaunchSpec.Processes(
                        request.programs(),
                        request.environment(),
                        oneStream ? request.conditions().withErrorsToOutput() : request.conditions(),
                        interfaceNames,
                        firstHost(namespace)),
                new LaunchSpec.Streams(
                        readersAmong(scope.ranks),
                        inputInherited,
                        Math.clamp(OUTPUT_IN_FLIGHT / daemonOfNode.length, MIN_WINDOW, MAX_WINDOW),
                        output.wantsRankEvents(),
                        request.terminalRank(),
                        terminal == null ? 0 : terminal.size(),
                        terminal == null ? Bytes.EMPTY : terminal.modes()),
                new LaunchSpec.CpuBinding(
                        plan.binding(), pinned, plan.moves(), heldCpus, plan.places(), request.reportBindings()),
                scope.saving,
                preload == null ? Optional.empty() : Optional.of(preload.plan()),
                stall == null ? Optional.empty() : Optional.of(stall.files()),
                scope.survivesFailures,
                request.timing() != null || owner.parent().isPresent(),
                request.report() != null,
                scope.hookChannel);
    }
}
