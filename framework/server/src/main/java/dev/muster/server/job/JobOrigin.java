package dev.muster.server.job;

import dev.muster.core.Environment;
import dev.muster.mca.Catalog;
import dev.muster.mca.Setting;
import dev.muster.server.node.Configuration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Where a job was typed, and what its options apply to.
 *
 * @param environment the caller's variables
 * @param catalog starts the OSGi framework if it is not up yet
 * @param standing the settings that hold for every job of the head, the weakest first
 * @param configure returns the head's configuration with the job's own settings on top, or refuses
 */
public record JobOrigin(
        Caller caller,
        Environment environment,
        Supplier<Catalog> catalog,
        List<Setting> standing,
        Function<List<Setting>, Configuration> configure) {}
