package dev.muster.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Conduit;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankStreams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Keeps all that an odls component reports, and checks its order. */
public final class RankRecorder implements LocalRanks.Listener {
    /** A rank that has started. Its errors are its output, where the two are merged. */
    public record Started(int pid, RankStreams streams, Transcript output, Transcript errors) {}

    public final Map<Integer, Started> started = new HashMap<>();
    public final Map<Integer, Exit> exits = new HashMap<>();

    /** The status, a space, and the reason. */
    public final Map<Integer, String> notStarted = new HashMap<>();

    public final List<String> warnings = new ArrayList<>();
    private boolean gone;

    public RankRecorder() {}

    public Started rank(int rank) {
        return requireNonNull(started.get(rank));
    }

    public int status(int rank) {
        return requireNonNull(exits.get(rank)).status();
    }

    public boolean isGone() {
        return gone;
    }

    public void closeStreams() {
        for (Started rank : started.values()) {
            Stream.of(rank.streams.input(), rank.streams.output(), rank.streams.errors(), rank.streams.pmi())
                    .filter(Objects::nonNull)
                    .forEach(Conduit::close);
        }
    }

    @Override
    public void started(int rank, int pid, RankStreams streams) {
        assertThat(gone).isFalse();
        Transcript output = new Transcript(streams.output());
        Transcript errors = streams.errors() == null ? output : new Transcript(streams.errors());
        assertThat(started.put(rank, new Started(pid, streams, output, errors))).isNull();
    }

    @Override
    public void notStarted(int rank, int status, String reason) {
        assertThat(notStarted.put(rank, status + " " + reason)).isNull();
    }

    @Override
    public void exited(int rank, Exit exit) {
        assertThat(started).containsKey(rank);
        assertThat(exits.put(rank, exit)).isNull();
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    @Override
    public void gone() {
        assertThat(gone).as("gone before").isFalse();
        assertThat(exits.keySet()).isEqualTo(started.keySet());
        gone = true;
    }
}
