package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Settings;
import dev.muster.odls.Conditions;
import dev.muster.odls.RankSpec;
import dev.muster.pmi.OtherJobs;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.runtime.placement.Moves;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The message that starts a launch. A job has one launch, and a further one for each restart. The message is the same for
 * every daemon, and each works out its own share.
 *
 * @param id rises with each launch under the head
 * @param ranks those of the namespace that it starts
 * @param daemons those that take part: the ranks' daemons and the head
 * @param daemonOfNode the daemon of each of the namespace's nodes, packed as if the nodes were its ranks
 * @param nodeDaemons those daemons, as a set
 * @param key the secret of the ranks, which is not that of the daemons
 * @param fabricKey what fabrics know the job by; it is no secret
 * @param stallFiles present if the job is watched for stalls, with the values of {@code --stall-file}
 * @param survivesFailures whether the errmgr may let the job go on, and so may start the ranks elsewhere
 * @param reportsStart whether each daemon says when all its ranks have started, and when all have connected
 * @param reportsAccounts whether each daemon tells of its ranks' times and usage, for {@code --report}
 * @param hookChannel the number under which the job's hooks exchange messages, or {@link #NO_HOOKS}
 */
public record LaunchSpec(
        int id,
        int epoch,
        Ranges ranks,
        Ranges daemons,
        Namespace namespace,
        TaskMap daemonOfNode,
        Ranges nodeDaemons,
        Bytes key,
        Bytes fabricKey,
        Settings settings,
        Optional<OtherJobs.Parent> parent,
        Processes processes,
        Streams streams,
        CpuBinding binding,
        Optional<SavePlan> saving,
        Optional<PreloadPlan> preload,
        Optional<List<Bytes>> stallFiles,
        boolean survivesFailures,
        boolean reportsStart,
        boolean reportsAccounts,
        int hookChannel) {
    public static final int NO_HOOKS = -1;
    public static final int NO_RANK = -1;
    public static final int ALL_RANKS = -2;
    public static final int INPUT_WINDOW_BYTES = 4 << 20;

    /**
     * What the ranks run, and under which conditions.
     *
     * @param interfaceNames by node, the {@code ifhn=} of the hosts that have one
     * @param firstHost a name of rank 0's host that means the same on all of the job's hosts
     */
    public record Processes(
            List<ProgramSpec> programs,
            Environment environment,
            Conditions conditions,
            Map<Integer, String> interfaceNames,
            String firstHost) {}

    /**
     * How the ranks' streams travel.
     *
     * @param readers the ranks that read standard input
     * @param inputInherited whether the one reader has the head's own standard input
     * @param outputWindow how many bytes of output each daemon may have under way
     * @param rankEvents whether a sink wants to hear of each rank's start and exit
     * @param terminalRank the rank that has the user's terminal, or {@link #NO_RANK}; the size and the modes are that terminal's
     */
    public record Streams(
            Ranges readers,
            boolean inputInherited,
            int outputWindow,
            boolean rankEvents,
            int terminalRank,
            int terminalSize,
            Bytes terminalModes) {}

    /**
     * What a daemon needs to bind its ranks.
     *
     * @param pinned by rank, the cores that the mapper chose, as {@link CpuSlots} writes them
     * @param heldCpus by the namespace's nodes, the CPUs that other jobs' ranks are bound to
     * @param places by rank, its GPUs and CPUs, which the head chooses since it knows what other jobs hold; empty without GPUs
     */
    public record CpuBinding(
            Binding policy,
            Map<Integer, String> pinned,
            Moves moves,
            Map<Integer, Ranges> heldCpus,
            Map<Integer, RankPlace> places,
            boolean reported) {}

    public int daemonOf(int rank) {
        return daemonOfNode.nodeOf(namespace.map().nodeOf(rank));
    }

    /** Returns the daemon's node in the namespace, or -1 if it has none. */
    public int nodeOf(int daemon) {
        int[] nodes = daemonOfNode.ranksOn(daemon);
        return nodes.length == 0 ? -1 : nodes[0];
    }

    /** Returns the ranks that this launch starts under the daemon. */
    public List<Integer> ranksOf(int daemon) {
        List<Integer> own = new ArrayList<>();
        int node = nodeOf(daemon);
        for (int rank : node < 0 ? new int[0] : namespace.map().ranksOn(node)) {
            if (ranks.contains(rank)) {
                own.add(rank);
            }
        }
        return own;
    }

    public RankSpec.Input inputOf(int rank) {
        if (!streams.readers.contains(rank)) {
            return RankSpec.Input.EMPTY;
        }
        return streams.inputInherited ? RankSpec.Input.INHERITED : RankSpec.Input.FORWARDED;
    }

    /** Returns a failure of one rank. */
    public Failure failure(Failure.Kind kind, int rank, int status, String what, String detail) {
        return new Failure(kind, status, Ranges.of(rank), namespace.hostOf(rank), what, detail);
    }
}
