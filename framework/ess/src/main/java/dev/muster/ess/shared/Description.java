package dev.muster.ess.shared;

import dev.muster.core.Namespace;
import dev.muster.core.Refusal;
import dev.muster.core.TaskMap;
import java.util.List;
import java.util.Locale;

/** A job as the user describes it in {@code MUSTER_ESS_} variables. */
public final class Description {
    public static final String JOB = "MUSTER_ESS_JOB";
    public static final String SIZE = "MUSTER_ESS_SIZE";
    public static final String NODES = "MUSTER_ESS_NODES";
    private static final String PER_NODE = "MUSTER_ESS_PPN";
    private static final String MAP_BY = "MUSTER_ESS_MAP_BY";

    private Description() {}

    public static Namespace read(Variables variables) {
        String job = variables.text(JOB, "a name for the job, the same for all of its ranks");
        int size = variables.number(SIZE, 1, Variables.MAX_RANKS, "the number of ranks");
        List<String> nodes = variables.hosts(NODES);
        int[] room = variables.counts(PER_NODE, nodes.size(), NODES);
        long slots = Layouts.total(room);
        if (slots < size) {
            throw new Refusal(
                    SIZE + " is " + size + ", and " + NODES + " with " + PER_NODE + " has room for " + slots,
                    "Name more hosts, or more ranks for each.");
        }
        int perTurn = switch (variables.optional(MAP_BY).orElse("slot").toLowerCase(Locale.ROOT)) {
            case "slot" -> Layouts.BY_SLOT;
            case "node" -> Layouts.BY_NODE;
            default -> throw variables.wrong(MAP_BY, "slot or node");
        };
        TaskMap map = Layouts.deal(size, room, perTurn);
        int used = 0;
        for (TaskMap.Block block : map.blocks()) {
            used = Math.max(used, block.firstNode() + block.nodeCount());
        }
        return new Namespace(job, nodes.subList(0, used), map, List.of(size), (int) Math.min(slots, Integer.MAX_VALUE));
    }
}
