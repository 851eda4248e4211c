package dev.muster.runtime.fleet;

import dev.muster.plm.Target;
import dev.muster.runtime.link.LaunchTree;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUp;
import dev.muster.runtime.protocol.Diagnosis;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the head knows of one daemon. */
final class DaemonEntry {
    /** Daemons that depend on one login of the head. They are wired up together, once none of them is still starting. */
    record Branch(@Nullable LaunchTree tree, Set<Integer> starting) {}

    final Target target;
    /** Those that may still renew its lease: its launcher, the head, or both. */
    final Set<Integer> leaseGrantors = new HashSet<>();
    /** By witness, the first word of its loss and the launcher's. */
    final Map<Integer, Diagnosis> lossReports = new LinkedHashMap<>();

    Branch branch = new Branch(null, new HashSet<>());
    String rack = "";

    @Nullable
    DaemonUp report;

    boolean wired;

    /** It has read its full topology, and binds by that. */
    boolean hasFullTopology;

    /** Its briefing told it to take the head's standard input. */
    boolean offeredInput;

    /** It has ended, or will never be up. */
    boolean lost;

    /** Its host has given no sign of being up, since it fell silent or did not start a daemon. */
    boolean silent;

    /** Why it has been told to end, if it has. The reason is empty if that follows from {@link #lossReports}. */
    @Nullable
    String dismissal;

    DaemonEntry(Target target) {
        this.target = target;
    }

    int index() {
        return target.index();
    }

    boolean isReady() {
        return report != null && !lost && branch.starting.isEmpty();
    }

    boolean staysUp() {
        return !lost && dismissal == null;
    }
}
