package dev.muster.sim.cluster;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the frames that cross links. One that is relayed counts on each. */
public final class Traffic {
    /** What one daemon has sent and received. */
    private static final class Load {
        long messages;
        long bytes;
    }

    private final Map<Integer, Load> loads = new HashMap<>();
    private final Map<Integer, Long> bytesFromHead = new HashMap<>();
    private final BitSet peersOfHead = new BitSet();
    private long messages;
    private long bytes;
    private long bytesToHead;
    private long connections;
    private long digest;

    void count(SimNode from, SimNode to, int length, boolean connects) {
        messages++;
        bytes += length;
        bytesToHead += to.index == 0 ? length : 0;
        connections += connects ? 1 : 0;
        for (SimNode end : List.of(from, to)) {
            Load load = loads.computeIfAbsent(end.index, _ -> new Load());
            load.messages++;
            load.bytes += length;
        }
        if (from.index == 0) {
            bytesFromHead.merge(to.index, (long) length, Long::sum);
        }
        if (from.index == 0 || to.index == 0) {
            peersOfHead.set(from.index + to.index);
        }
        digest = 1_000_003 * digest + Arrays.hashCode(new long[] {from.nowNs(), from.pid, to.pid, length});
    }

    public long messages() {
        return messages;
    }

    public long bytes() {
        return bytes;
    }

    public long bytesToHead() {
        return bytesToHead;
    }

    public long connections() {
        return connections;
    }

    /** Stands for who sent how much to whom, and when. */
    public long digest() {
        return digest;
    }

    public BitSet peersOfHead() {
        return (BitSet) peersOfHead.clone();
    }

    public long mostBytesFromHead() {
        return bytesFromHead.values().stream().max(Long::compare).orElse(0L);
    }

    public long busiestMessages() {
        return loads.values().stream().mapToLong(load -> load.messages).max().orElse(0);
    }

    public long busiestBytes() {
        return loads.values().stream().mapToLong(load -> load.bytes).max().orElse(0);
    }
}
