package dev.muster.runtime.stacks;

import dev.muster.core.Ranges;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.Map;

/** What was seen of the ranks of one launch. */
public final class SampledLaunch {
    final LaunchSpec spec;
    final Map<RankObservation, Ranges> observations;

    /** The ranks whose daemons did not answer. */
    final Ranges silent;

    SampledLaunch(LaunchSpec spec, Map<RankObservation, Ranges> observations, Ranges silent) {
        this.spec = spec;
        this.observations = observations;
        this.silent = silent;
    }
}
