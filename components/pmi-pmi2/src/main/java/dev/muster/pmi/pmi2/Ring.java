package dev.muster.pmi.pmi2;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.KeyValueSpace;
import dev.muster.pmi.PmiHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Slurm's ring exchange, in rank order. Only what a rank tells a neighbour on another node travels. */
final class Ring implements KeyValueSpace.Exchange {
    private final int size;
    private final Map<Integer, String> fromLeft = new TreeMap<>();
    private final Map<Integer, String> fromRight = new TreeMap<>();
    private final PmiHost host;

    Ring(PmiHost host) {
        this.host = host;
        size = host.namespace().size();
    }

    void offer(int rank, String toLeft, String toRight) {
        fromRight.put((rank + size - 1) % size, toLeft);
        fromLeft.put((rank + 1) % size, toRight);
    }

    String takeFromLeft(int rank) {
        return take(fromLeft, rank);
    }

    String takeFromRight(int rank) {
        return take(fromRight, rank);
    }

    private static String take(Map<Integer, String> values, int rank) {
        return requireNonNull(values.remove(rank));
    }

    @Override
    public Bytes contribute() {
        WireWriter out = new WireWriter();
        for (Map<Integer, String> values : List.of(fromLeft, fromRight)) {
            List<Integer> remote = new ArrayList<>(values.keySet());
            remote.removeIf(this::isLocal);
            out.list(remote, (w, rank) -> w.number(rank).text(take(values, rank)));
        }
        return out.toBytes();
    }

    @Override
    public void receive(Bytes contribution) {
        WireReader in = new WireReader(contribution);
        for (Map<Integer, String> values : List.of(fromLeft, fromRight)) {
            for (int left = in.integer(); left > 0; left--) {
                int rank = in.integer();
                String value = in.text();
                if (isLocal(rank)) {
                    values.put(rank, value);
                }
            }
        }
    }

    private boolean isLocal(int rank) {
        return host.namespace().map().nodeOf(rank) == host.node();
    }
}
