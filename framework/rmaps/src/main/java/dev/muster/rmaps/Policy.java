package dev.muster.rmaps;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the user wants the job mapped. The runtime itself applies {@code PE=}, {@code OVERSUBSCRIBE} and {@code NOLOCAL}. */
public final class Policy {
    private final List<String> mapBy;
    private final @Nullable String file;

    public Policy(List<String> mapBy) {
        this(mapBy, null);
    }

    public Policy(List<String> mapBy, @Nullable String file) {
        this.mapBy = List.copyOf(mapBy);
        this.file = file;
    }

    /** The other words of {@code --map-by}, split at colons and in lower case. Empty asks for the default. */
    public List<String> mapBy() {
        return mapBy;
    }

    /** The path that {@code :file=} or {@code --rankfile} gives. */
    public Optional<String> file() {
        return Optional.ofNullable(file);
    }
}
