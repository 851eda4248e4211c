package dev.muster.filem;

import dev.muster.core.Bytes;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The files and folders that a job preloads. It is the same on every node. */
public final class PreloadList {
    private final Map<Bytes, Path> sources;
    private final Set<Bytes> programs;

    private PreloadList(Map<Bytes, Path> sources, Set<Bytes> programs) {
        this.sources = Collections.unmodifiableMap(new LinkedHashMap<>(sources));
        this.programs = Set.copyOf(programs);
    }

    public static PreloadList of(Map<Bytes, Path> sources, Set<Bytes> programs) {
        return new PreloadList(sources, programs);
    }

    /**
     * The absolute path of each on the head, by the name of its copy. A name has no slash, and {@link
     * dev.muster.files.PathBytes#resolve} makes a path of it. A source that is a link stands for its target.
     */
    public Map<Bytes, Path> sources() {
        return sources;
    }

    /** The names of those that are the job's programs. Their copies must be executable. */
    public Set<Bytes> programs() {
        return programs;
    }
}
