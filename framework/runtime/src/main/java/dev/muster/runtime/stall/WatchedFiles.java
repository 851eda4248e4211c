package dev.muster.runtime.stall;

import dev.muster.core.Bytes;
import dev.muster.odls.RankSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The files whose changes show that a node's ranks are alive. Calls may block, and come one after the other on a worker. */
final class WatchedFiles {
    /** Some file systems keep times in whole seconds. */
    private static final Duration TIME_ERROR = Duration.ofSeconds(1);

    private final FileStamps stamps;
    private final Set<Bytes> paths = new LinkedHashSet<>();
    private final Map<Bytes, String> versions = new HashMap<>();

    WatchedFiles(FileStamps stamps) {
        this.stamps = stamps;
    }

    /** Adds the files as they are now. A rank whose folder is missing starts in {@code home}. */
    void add(List<Bytes> names, List<RankSpec> ranks, Bytes home) {
        Map<Bytes, Bytes> folders = new HashMap<>();
        for (RankSpec rank : ranks) {
            Bytes folder = folders.computeIfAbsent(
                    rank.directory(), wanted -> stamps.of(wanted).isPresent() ? wanted : home);
            for (Bytes name : names) {
                paths.add(name.at(0) == '/' ? name : Bytes.join(List.of(folder, Bytes.utf8("/"), name)));
            }
        }
        paths.forEach(path -> stamps.of(path).ifPresent(stamp -> versions.put(path, stamp.version())));
    }

    /** Returns how long ago the latest change was, if there has been any since the last look. */
    Optional<Duration> look(Duration sinceLastLook) {
        Duration youngest = null;
        for (Bytes path : paths) {
            FileStamps.Stamp stamp = stamps.of(path).orElse(null);
            if (stamp != null && !stamp.version().equals(versions.put(path, stamp.version()))) {
                Duration age = stamp.age().minus(TIME_ERROR);
                // A time outside the span since the last look is of a wrong clock, and must not end a job.
                age = age.isNegative() || age.compareTo(sinceLastLook) > 0 ? Duration.ZERO : age;
                youngest = youngest == null || age.compareTo(youngest) < 0 ? age : youngest;
            }
        }
        return Optional.ofNullable(youngest);
    }
}
