package dev.muster.runtime.placement;

import org.jspecify.annotations.Nullable;

/**
 * A machine that gets a daemon.
 *
 * @param user who to log in as, if not the user who runs the job
 * @param thisMachine whether the head is its daemon
 * @param rack its {@code group=} in the hostfile; empty if it has none
 * @param interfaceName its {@code ifhn=} there; empty if it has none
 * @param besideHead whether it is the head's machine, and yet gets a daemon of its own
 */
public record Destination(
        String name,
        @Nullable String user,
        boolean thisMachine,
        String rack,
        String interfaceName,
        boolean besideHead) {
    public Destination(String name, @Nullable String user, boolean thisMachine, String rack) {
        this(name, user, thisMachine, rack, "", false);
    }
}
