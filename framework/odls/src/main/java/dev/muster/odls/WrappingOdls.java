package dev.muster.odls;

import dev.muster.core.Node;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An odls that leaves the processes to the built-in {@code spawn}, which gives them their descriptors, sessions, limits and
 * CPUs. It may change what is run, what the listener hears, and how ranks are signalled and ended.
 */
@ConsumerType
public interface WrappingOdls extends Odls {
    /** Returns the odls for one launch, which calls {@code spawn.launch} once unless it refuses. */
    Odls around(Odls spawn);

    /** Muster calls {@link #around} in its place. */
    @Override
    default LocalRanks launch(Node node, Conditions conditions, List<RankSpec> ranks, LocalRanks.Listener listener) {
        throw new UnsupportedOperationException("launch with the odls that around returns");
    }
}
