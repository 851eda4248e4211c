package dev.muster.rmaps;

import java.util.List;

/** How the user wants the job mapped. The runtime itself applies {@code OVERSUBSCRIBE} and {@code NOLOCAL}. */
public final class Policy {
    private final List<String> mapBy;

    public Policy(List<String> mapBy) {
        this.mapBy = List.copyOf(mapBy);
    }

    /** The other words of {@code --map-by}, split at colons and in lower case. Empty asks for the default. */
    public List<String> mapBy() {
        return mapBy;
    }
}
