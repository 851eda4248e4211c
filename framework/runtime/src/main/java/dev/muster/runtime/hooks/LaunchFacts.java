package dev.muster.runtime.hooks;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.hook.HookedLaunch;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** What hooks learn of a launch. */
record LaunchFacts(LaunchSpec launch, OptionalInt maxRestarts, Consumer<String> warnings) implements HookedLaunch {
    @Override
    public Namespace namespace() {
        return launch.namespace();
    }

    @Override
    public Ranges ranks() {
        return launch.ranks();
    }

    @Override
    public int epoch() {
        return launch.epoch();
    }

    @Override
    public void warn(String text) {
        warnings.accept(text);
    }
}
