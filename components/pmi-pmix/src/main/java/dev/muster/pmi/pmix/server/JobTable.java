package dev.muster.pmi.pmix.server;

import dev.muster.pmi.pmix.abi.Proc;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The jobs that libpmix knows. It may be read on any thread. */
public final class JobTable {
    /** The jobs that are served, by name. */
    static final Map<String, ServedJob> JOBS = new ConcurrentHashMap<>();

    /** Other jobs that libpmix has been told of, each with the served jobs that deal with it. */
    static final Map<String, Set<ServedJob>> INTERESTED = new ConcurrentHashMap<>();

    private JobTable() {}

    /** Returns one of the members' jobs that is served here. */
    public static @Nullable ServedJob anyOf(List<Proc> members) {
        for (Proc member : members) {
            ServedJob job = JOBS.get(member.job());
            if (job != null) {
                return job;
            }
        }
        return null;
    }

    /** Returns the jobs that are served here, in the order of their names. */
    public static Collection<ServedJob> all() {
        return new TreeMap<>(JOBS).values();
    }

    /** Returns the job of this name, if it is served here. */
    public static @Nullable ServedJob find(String name) {
        return JOBS.get(name);
    }

    /** Returns a served job through which to reach another, for when libpmix does not say whose rank asks. */
    public static Optional<ServedJob> dealingWith(String other) {
        return INTERESTED.getOrDefault(other, Set.of()).stream()
                .findAny()
                .or(() -> JOBS.values().stream().findAny());
    }
}
