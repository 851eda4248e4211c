package dev.muster.server.job;

import dev.muster.core.Environment;
import dev.muster.mca.Setting;
import dev.muster.server.node.Configuration;
import java.util.List;
import java.util.function.Function;

/**
 * Where a job was typed, and what its options apply to.
 *
 * @param environment the caller's variables
 * @param configure returns the head's configuration with the job's own settings on top, or refuses
 */
public record JobOrigin(Caller caller, Environment environment, Function<List<Setting>, Configuration> configure) {}
