package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import dev.muster.odls.Conditions;
import dev.muster.odls.RankSpec;
import dev.muster.rmaps.CpuSlots;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Binding;
import dev.muster.runtime.placement.Moves;
import dev.muster.runtime.placement.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The launch message: the same for every daemon, each of which works out its own share.
 *
 * @param key the secret of the ranks, which is not that of the daemons
 * @param daemons the daemon of each of the namespace's nodes, packed as if those were its ranks
 * @param members those daemons, as a set
 * @param outputWindow how many bytes of output each daemon may have under way
 * @param reportsStart whether each daemon says when all its ranks have started, and when all have connected
 */
record JobSpec(
        LaunchScope scope,
        Namespace namespace,
        Bytes key,
        TaskMap daemons,
        Ranges members,
        List<ProgramSpec> programs,
        Environment environment,
        Conditions conditions,
        int inputRank,
        boolean inputInherited,
        int outputWindow,
        Binding binding,
        Map<Integer, CpuSlots> pinned,
        Moves moves,
        boolean reportBindings,
        boolean rankEvents,
        boolean reportsStart,
        boolean preloads,
        boolean preloadsPrograms) {

    private static final int OUTPUT_IN_FLIGHT = 16 << 20;
    private static final int MIN_WINDOW = 16 << 10;
    private static final int MAX_WINDOW = 2 << 20;

    static void checkInputRank(JobRequest request, Namespace namespace) {
        int inputRank = request.inputRank();
        if (inputRank >= namespace.size()) {
            throw new Refusal(
                    "--stdin names rank " + inputRank + ", and the job has only "
                            + Ranges.below(namespace.size()).named("rank"),
                    "Name one of those, or 'all' or 'none'.");
        }
    }

    static JobSpec of(
            LaunchScope scope,
            JobRequest request,
            Conditions conditions,
            int inputRank,
            Plan plan,
            Namespace namespace,
            Bytes key,
            int[] daemonOfNode,
            boolean rankEvents) {
        return new JobSpec(
                scope,
                namespace,
                key,
                TaskMap.of(daemonOfNode),
                Ranges.of(daemonOfNode),
                request.programs(),
                request.environment(),
                conditions,
                inputRank,
                request.inputInheritable()
                        && inputRank >= 0
                        && daemonOfNode[namespace.map().nodeOf(inputRank)] == Router.HEAD,
                Math.clamp(OUTPUT_IN_FLIGHT / daemonOfNode.length, MIN_WINDOW, MAX_WINDOW),
                plan.binding(),
                plan.pinned(),
                plan.moves(),
                request.reportBindings(),
                rankEvents,
                request.timing() != null || scope.sharing().parent().isPresent(),
                request.preload() != null,
                request.preload() != null && request.preload().holdsPrograms());
    }

    static JobSpec read(WireReader in) {
        return new JobSpec(
                LaunchScope.read(in),
                Namespace.read(in),
                in.bytes(),
                TaskMap.read(in),
                Ranges.read(in),
                in.list(ProgramSpec::read),
                Environment.read(in),
                Conditions.read(in),
                in.integer(),
                in.flag(),
                in.integer(),
                Binding.read(in),
                readPinned(in),
                Moves.read(in),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag());
    }

    private static Map<Integer, CpuSlots> readPinned(WireReader in) {
        Map<Integer, CpuSlots> pinned = new HashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            pinned.put(in.integer(), CpuSlots.parse(in.text()));
        }
        return pinned;
    }

    Bytes encode() {
        WireWriter out = new WireWriter();
        scope.write(out);
        namespace.write(out);
        daemons.write(out.bytes(key));
        members.write(out);
        out.list(programs, (w, program) -> program.write(w));
        environment.write(out);
        conditions.write(out);
        binding.write(out.number(inputRank).flag(inputInherited).number(outputWindow));
        out.list(
                pinned.entrySet(),
                (w, pin) -> w.number(pin.getKey()).text(pin.getValue().toString()));
        moves.write(out);
        return out.flag(reportBindings)
                .flag(rankEvents)
                .flag(reportsStart)
                .flag(preloads)
                .flag(preloadsPrograms)
                .toBytes();
    }

    int daemonOf(int rank) {
        return daemons.nodeOf(namespace.map().nodeOf(rank));
    }

    /** Returns the daemon's node in the namespace, or -1 if it runs no rank. */
    int nodeOf(int daemon) {
        int[] nodes = daemons.ranksOn(daemon);
        return nodes.length == 0 ? -1 : nodes[0];
    }

    RankSpec.Input inputOf(int rank) {
        if (inputRank != rank && inputRank != JobRequest.ALL_RANKS) {
            return RankSpec.Input.EMPTY;
        }
        return inputInherited ? RankSpec.Input.INHERITED : RankSpec.Input.FORWARDED;
    }

    /** Returns a failure of one rank. */
    Failure failure(Failure.Kind kind, int rank, int status, String what, String detail) {
        return new Failure(kind, status, Ranges.of(rank), namespace.hostOf(rank), what, detail);
    }
}
