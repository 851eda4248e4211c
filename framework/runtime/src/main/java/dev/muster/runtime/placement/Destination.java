package dev.muster.runtime.placement;

import org.jspecify.annotations.Nullable;

/**
 * A machine that gets a daemon.
 *
 * @param user who to log in as, if not the user who runs the job
 */
public record Destination(String name, @Nullable String user, boolean thisMachine) {}
