package dev.muster.runtime.stacks;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.RecordCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The observations of some daemons' ranks. Each different one is kept once, and a rank holds only its number. Compressed, these
 * numbers take a few bits for each rank at worst, however the groups are spread over the ranks and the ranks over the nodes.
 */
final class StackTable {
    private final Map<RankObservation, Integer> numbers = new HashMap<>();
    private final List<RankObservation> observations = new ArrayList<>();

    /** By daemon, a number for each of its ranks in the launch. */
    private final Map<Integer, int[]> byDaemon = new TreeMap<>();

    void add(int daemon, List<RankObservation> ofRanks) {
        byDaemon.put(daemon, ofRanks.stream().mapToInt(this::numberOf).toArray());
    }

    private int numberOf(RankObservation observation) {
        return numbers.computeIfAbsent(observation, _ -> {
            observations.add(observation);
            return observations.size() - 1;
        });
    }

    Ranges daemons() {
        return Ranges.of(byDaemon.keySet());
    }

    /** Returns, for each observation, the ranks that it was made of. */
    Map<RankObservation, Ranges> ranks(IntFunction<List<Integer>> ranksOfDaemon) {
        List<IntStream.Builder> members =
                observations.stream().map(_ -> IntStream.builder()).toList();
        byDaemon.forEach((daemon, own) -> {
            List<Integer> ranks = ranksOfDaemon.apply(daemon);
            for (int i = 0; i < own.length; i++) {
                members.get(own[i]).add(ranks.get(i));
            }
        });
        Map<RankObservation, Ranges> ranks = new LinkedHashMap<>();
        for (int number = 0; number < observations.size(); number++) {
            ranks.put(
                    observations.get(number),
                    Ranges.of(members.get(number).build().toArray()));
        }
        return ranks;
    }

    Bytes encode() {
        WireWriter out = new WireWriter().list(observations, RecordCodec::write);
        daemons().write(out);
        // The counts are mostly equal, and compress best side by side.
        byDaemon.values().forEach(own -> out.number(own.length));
        byDaemon.values().forEach(own -> Arrays.stream(own).forEach(out::number));
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream packer = new DeflaterOutputStream(packed)) {
            packer.write(out.toBytes().toArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Bytes.wrap(packed.toByteArray());
    }

    /** Adds all that another table has encoded. */
    void merge(Bytes encoded) {
        WireReader in;
        try (InputStream unpacker = new InflaterInputStream(new ByteArrayInputStream(encoded.toArray()))) {
            in = new WireReader(Bytes.wrap(unpacker.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Integer> renumbered = in.list(item -> numberOf(RecordCodec.read(RankObservation.class, item)));
        int[] daemons = Ranges.read(in).toArray();
        for (int daemon : daemons) {
            byDaemon.put(daemon, new int[in.integer()]);
        }
        for (int daemon : daemons) {
            Arrays.setAll(requireNonNull(byDaemon.get(daemon)), _ -> renumbered.get(in.integer()));
        }
    }
}
