package dev.muster.ess;

import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/**
 * Jobs without daemons, whose ranks listen on ports that follow from the task map. A component for another launcher works out
 * the job and the rank, and returns what {@link #join} gives.
 */
public final class StaticJobs {
    /** The variable in which the user gives the port of each host's first rank, or a range. */
    public static final String PORTS = "MUSTER_ESS_PORTS";

    /** The variable in which the user gives the number of ranks. */
    public static final String SIZE = "MUSTER_ESS_SIZE";

    private static final String JOB = "MUSTER_ESS_JOB";
    private static final String NODES = "MUSTER_ESS_NODES";
    private static final String PER_NODE = "MUSTER_ESS_PPN";
    private static final String MAP_BY = "MUSTER_ESS_MAP_BY";

    private StaticJobs() {}

    /**
     * Returns a rank's place in the job, or refuses. The key comes from the user's {@code MUSTER_ESS_SECRET} or
     * {@code MUSTER_ESS_SECRET_FILE} and from the job, so only ranks that describe the job alike hear each other.
     *
     * @param portsVariable {@link #PORTS}, or a variable of the same form that the launcher sets
     */
    public static Membership join(Node node, Namespace job, int rank, String portsVariable) {
        return new StaticMembership(node, job, rank, portsVariable);
    }

    /** Whether the user has given any of the job's name, size and hosts in {@code MUSTER_ESS_} variables. */
    public static boolean isDescribed(LauncherVariables variables) {
        return variables.has(JOB) || variables.has(SIZE) || variables.has(NODES);
    }

    /** Returns the job that the user describes in {@code MUSTER_ESS_} variables, or refuses. */
    public static Namespace described(LauncherVariables variables) {
        String job = variables.text(JOB, "a name for the job, the same for all of its ranks");
        int size = variables.number(SIZE, 1, LauncherVariables.MAX_RANKS, "the number of ranks");
        List<String> nodes = variables.hosts(NODES);
        int[] room = variables.counts(PER_NODE, nodes.size(), NODES);
        long slots = Arrays.stream(room).asLongStream().sum();
        if (slots < size) {
            throw new Refusal(
                    SIZE + " is " + size + ", and " + NODES + " with " + PER_NODE + " has room for " + slots,
                    "Name more hosts, or more ranks for each.");
        }
        int perTurn = switch (variables.optional(MAP_BY).orElse("slot").toLowerCase(Locale.ROOT)) {
            case "slot" -> size;
            case "node" -> 1;
            default -> throw variables.wrong(MAP_BY, "slot or node");
        };
        TaskMap map = deal(size, room, perTurn);
        int used = 0;
        for (TaskMap.Block block : map.blocks()) {
            used = Math.max(used, block.firstNode() + block.nodeCount());
        }
        return new Namespace(job, nodes.subList(0, used), map, List.of(size), (int) Math.min(slots, Integer.MAX_VALUE));
    }

    /**
     * Goes round the nodes that have room, and gives each the next ranks.
     *
     * @param room the most ranks for each node, which must add up to {@code size} or more
     * @param perTurn the most that a node gets in one round: 1 for a cyclic layout, and {@code size} for blocks
     */
    public static TaskMap deal(int size, int[] room, int perTurn) {
        if (perTurn < 1 || Arrays.stream(room).asLongStream().sum() < size) {
            throw new IllegalArgumentException(
                    "cannot deal " + size + " ranks, " + perTurn + " at a time, into that room");
        }
        int[] left = room.clone();
        Deque<Integer> open = new ArrayDeque<>();
        for (int node = 0; node < room.length; node++) {
            open.add(node);
        }
        int[] nodeOfRank = new int[size];
        for (int rank = 0; rank < size; ) {
            int node = open.remove();
            int taken = Math.min(Math.min(perTurn, left[node]), size - rank);
            Arrays.fill(nodeOfRank, rank, rank + taken, node);
            rank += taken;
            left[node] -= taken;
            if (left[node] > 0) {
                open.add(node);
            }
        }
        return TaskMap.of(nodeOfRank);
    }
}
