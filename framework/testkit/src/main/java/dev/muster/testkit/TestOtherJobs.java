package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.pmi.OtherJobs;
import dev.muster.rmaps.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The surroundings of a job that is alone. Names are kept in memory, lookups do not wait, and the test answers spawns. */
public final class TestOtherJobs implements OtherJobs {
    /** A call of {@link #spawn} or {@link #spawnWithKeys}. */
    public record Spawn(
            int rank, List<Program> programs, Bytes note, Consumer<Namespace> started, Consumer<String> failed) {}

    private record Published(Bytes value, boolean readOnce) {}

    private final Loop loop;
    private final List<Spawn> spawns = new ArrayList<>();
    private final IdentityHashMap<Spawn, List<Map<String, List<Bytes>>>> keys = new IdentityHashMap<>();
    private final Map<String, Published> names = new HashMap<>();
    private Optional<Parent> parent = Optional.empty();

    TestOtherJobs(Loop loop) {
        this.loop = loop;
    }

    public List<Spawn> spawns() {
        return List.copyOf(spawns);
    }

    /** Makes this a spawned job, for the sessions that open from now on. */
    public void spawnedBy(Parent spawner) {
        parent = Optional.of(spawner);
    }

    @Override
    public void spawn(
            int rank, List<Program> programs, Bytes note, Consumer<Namespace> started, Consumer<String> failed) {
        spawns.add(new Spawn(rank, programs, note, started, failed));
    }

    @Override
    public void spawnWithKeys(
            int rank,
            List<ProgramWithKeys> programs,
            Bytes note,
            Consumer<Namespace> started,
            Consumer<String> failed) {
        spawn(rank, programs.stream().map(ProgramWithKeys::program).toList(), note, started, failed);
        keys.put(spawns.getLast(), programs.stream().map(ProgramWithKeys::keys).toList());
    }

    /** Returns the info keys of each program of a call of {@link #spawnWithKeys}, and none for one of {@link #spawn}. */
    public List<Map<String, List<Bytes>>> keysOf(Spawn spawn) {
        return keys.getOrDefault(spawn, List.of());
    }

    @Override
    public Optional<Parent> parent() {
        return parent;
    }

    @Override
    public void describe(String namespace, Consumer<Optional<Namespace>> reply) {
        loop.post(() -> reply.accept(Optional.empty()));
    }

    @Override
    public void publish(String key, Bytes value, boolean readOnce, Consumer<Boolean> accepted) {
        loop.post(() -> accepted.accept(names.putIfAbsent(key, new Published(value, readOnce)) == null));
    }

    @Override
    public void lookup(String key, Duration wait, Consumer<Optional<Bytes>> reply) {
        loop.post(() -> {
            Optional<Published> found = Optional.ofNullable(names.get(key));
            if (found.filter(Published::readOnce).isPresent()) {
                names.remove(key);
            }
            reply.accept(found.map(Published::value));
        });
    }

    @Override
    public void unpublish(String key, Consumer<Boolean> removed) {
        loop.post(() -> removed.accept(names.remove(key) != null));
    }

    @Override
    public void fence(
            String series,
            Map<String, Ranges> ranksByNamespace,
            Bytes contribution,
            Consumer<List<Bytes>> done,
            Consumer<String> failed) {
        loop.post(() -> failed.accept("no other job runs"));
    }

    @Override
    public void ask(String namespace, int rank, Bytes question, Consumer<Optional<Bytes>> reply) {
        loop.post(() -> reply.accept(Optional.empty()));
    }
}
