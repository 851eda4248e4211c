package dev.muster.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Which node runs each rank, packed so that a regular layout takes the same room at any size. */
public final class TaskMap {
    /** Consecutive ranks: {@code ranksPerNode} on each of {@code nodeCount} nodes in turn, {@code rounds} times over. */
    public record Block(int firstNode, int nodeCount, int ranksPerNode, int rounds) {
        int size() {
            return nodeCount * ranksPerNode * rounds;
        }

        private boolean repeats(Block other) {
            return firstNode == other.firstNode && nodeCount == other.nodeCount && ranksPerNode == other.ranksPerNode;
        }
    }

    /** Up to here a search costs less than an index of all nodes, of which a daemon needs only its own. */
    private static final int FEW_BLOCKS = 16;

    private final List<Block> blocks;
    private final int[] firstRanks;
    private int[][] blocksOfNodes = new int[0][];

    private TaskMap(List<Block> blocks) {
        this.blocks = List.copyOf(blocks);
        firstRanks = new int[blocks.size() + 1];
        for (int i = 0; i < blocks.size(); i++) {
            firstRanks[i + 1] = firstRanks[i] + blocks.get(i).size();
        }
    }

    public static TaskMap of(int... nodeOfRank) {
        List<Block> blocks = new ArrayList<>();
        int rank = 0;
        while (rank < nodeOfRank.length) {
            int firstNode = nodeOfRank[rank];
            int ranksPerNode = runLength(nodeOfRank, rank, firstNode);
            int nodeCount = 0;
            while (runLength(nodeOfRank, rank, firstNode + nodeCount) == ranksPerNode) {
                nodeCount++;
                rank += ranksPerNode;
            }
            Block round = new Block(firstNode, nodeCount, ranksPerNode, 1);
            if (!blocks.isEmpty() && blocks.getLast().repeats(round)) {
                round = new Block(firstNode, nodeCount, ranksPerNode, blocks.removeLast().rounds + 1);
            }
            blocks.add(round);
        }
        return new TaskMap(blocks);
    }

    private static int runLength(int[] nodeOfRank, int from, int node) {
        int end = from;
        while (end < nodeOfRank.length && nodeOfRank[end] == node) {
            end++;
        }
        return end - from;
    }

    public static TaskMap read(WireReader in) {
        return new TaskMap(in.list(r -> new Block(r.integer(), r.integer(), r.integer(), r.integer())));
    }

    public void write(WireWriter out) {
        out.list(
                blocks,
                (w, b) -> w.number(b.firstNode)
                        .number(b.nodeCount)
                        .number(b.ranksPerNode)
                        .number(b.rounds));
    }

    public List<Block> blocks() {
        return blocks;
    }

    /** The number of ranks. */
    public int size() {
        return firstRanks[blocks.size()];
    }

    public int nodeOf(int rank) {
        int found = Arrays.binarySearch(firstRanks, Objects.checkIndex(rank, size()));
        int index = found >= 0 ? found : -found - 2;
        Block block = blocks.get(index);
        return block.firstNode + (rank - firstRanks[index]) / block.ranksPerNode % block.nodeCount;
    }

    /** Returns the node's ranks, ascending: a rank's position here is its local rank. */
    public int[] ranksOn(int node) {
        int[] own = blocksOf(node);
        int count = 0;
        for (int i : own) {
            count += blocks.get(i).ranksPerNode * blocks.get(i).rounds;
        }
        int[] ranks = new int[count];
        int local = 0;
        for (int i : own) {
            Block block = blocks.get(i);
            for (int round = 0; round < block.rounds; round++) {
                int first = firstRanks[i] + (round * block.nodeCount + node - block.firstNode) * block.ranksPerNode;
                for (int rank = first; rank < first + block.ranksPerNode; rank++) {
                    ranks[local++] = rank;
                }
            }
        }
        return ranks;
    }

    private int[] blocksOf(int node) {
        if (blocks.size() > FEW_BLOCKS) {
            int[][] index = blocksOfNodes();
            return node >= 0 && node < index.length ? index[node] : new int[0];
        }
        int[] own = new int[blocks.size()];
        int count = 0;
        for (int i = 0; i < own.length; i++) {
            Block block = blocks.get(i);
            if (node >= block.firstNode && node < block.firstNode + block.nodeCount) {
                own[count++] = i;
            }
        }
        return Arrays.copyOf(own, count);
    }

    /** An irregular map has nearly a block per rank, too many to search for each node. */
    private synchronized int[][] blocksOfNodes() {
        if (blocksOfNodes.length == 0) {
            int nodes = 0;
            for (Block block : blocks) {
                nodes = Math.max(nodes, block.firstNode + block.nodeCount);
            }
            int[] counts = new int[nodes];
            for (Block block : blocks) {
                for (int turn = 0; turn < block.nodeCount; turn++) {
                    counts[block.firstNode + turn]++;
                }
            }
            blocksOfNodes = new int[nodes][];
            for (int node = 0; node < nodes; node++) {
                blocksOfNodes[node] = new int[counts[node]];
            }
            for (int i = blocks.size() - 1; i >= 0; i--) {
                Block block = blocks.get(i);
                for (int node = block.firstNode; node < block.firstNode + block.nodeCount; node++) {
                    blocksOfNodes[node][--counts[node]] = i;
                }
            }
        }
        return blocksOfNodes;
    }
}
