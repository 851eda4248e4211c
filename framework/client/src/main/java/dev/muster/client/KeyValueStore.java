package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What ranks have put, as far as fences have brought it here. */
final class KeyValueStore {
    private final int self;
    private final Map<Integer, Map<String, Bytes>> byRank = new HashMap<>();
    private long putCount;

    /** The number of the put that set each of this rank's values, and of the last that each set of ranks has had. */
    private final Map<String, Long> putAt = new HashMap<>();

    private final Map<Ranges, Long> sharedUpTo = new HashMap<>();
    private long ownBytes;

    KeyValueStore(int self) {
        this.self = self;
    }

    synchronized void put(String key, Bytes value) {
        Bytes old = of(self).get(key);
        long total = ownBytes + value.length() - (old == null ? -Bytes.utf8(key).length() : old.length());
        Job.requireWithinLimit("all that this rank has put", total, Job.MAX_MESSAGE_BYTES);
        ownBytes = total;
        of(self).put(key, value);
        putAt.put(key, ++putCount);
    }

    synchronized Optional<byte[]> get(int rank, String key) {
        return Optional.ofNullable(of(rank).get(key)).map(Bytes::toArray);
    }

    /** Returns what these ranks have not had yet, for a fence with them. */
    synchronized Bytes unshared(Ranges members) {
        long since = sharedUpTo.getOrDefault(members, 0L);
        sharedUpTo.put(members, putCount);
        WireWriter out = new WireWriter();
        putAt.forEach((key, number) -> {
            if (number > since) {
                out.text(key).bytes(requireNonNull(of(self).get(key)));
            }
        });
        return out.toBytes();
    }

    synchronized void take(Ranges members, List<Bytes> contributions) {
        int[] ranks = members.toArray();
        for (int i = 0; i < ranks.length; i++) {
            for (WireReader in = new WireReader(contributions.get(i)); ranks[i] != self && !in.atEnd(); ) {
                of(ranks[i]).put(in.text(), in.bytes());
            }
        }
    }

    private Map<String, Bytes> of(int rank) {
        return byRank.computeIfAbsent(rank, _ -> new HashMap<>());
    }
}
