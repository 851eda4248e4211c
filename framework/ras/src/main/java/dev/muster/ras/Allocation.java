package dev.muster.ras;

import dev.muster.core.Refusal;
import dev.muster.core.text.ProblemAndRemedy;
import java.util.ArrayList;
import java.util.List;

/** Collects the hosts that a scheduler has granted, and refuses damage by the name of where it was found. */
public final class Allocation {
    private static final String REMEDY =
            "Leave it as the scheduler set it, or ignore the allocation with --mca ras hosts.";

    private final Host.Origin origin;
    private final List<Host> hosts = new ArrayList<>();

    public Allocation(Host.Origin origin) {
        this.origin = origin;
    }

    /** Returns the refusal of a variable, or of a line of a file, that a scheduler would not have written. */
    public static Refusal damaged(String place, String problem) {
        return new Refusal(place + " is damaged: " + problem, REMEDY);
    }

    /** Returns the same, with the problem of another refusal. */
    public static Refusal damaged(String place, Refusal cause) {
        return damaged(place, ProblemAndRemedy.of(cause.getMessage()).problem());
    }

    /** Adds a host, unless it has no slot. */
    public void add(String place, String name, String slots) {
        try {
            HostSyntax.requireHostName(name);
            Host host = Host.stated(name, HostSyntax.count(slots, name), origin);
            if (host.slots() > 0) {
                hosts.add(host);
            }
        } catch (Refusal e) {
            throw damaged(place, e);
        }
    }

    /** Refuses an empty allocation, whose job must not run on some other machine instead. */
    public List<Host> hosts() {
        if (hosts.isEmpty()) {
            throw new Refusal(origin.source() + " has no host with a slot", REMEDY);
        }
        return List.copyOf(hosts);
    }
}
