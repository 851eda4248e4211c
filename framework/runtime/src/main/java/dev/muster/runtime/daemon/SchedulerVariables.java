package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Scratch;
import dev.muster.plm.HostVariables;
import dev.muster.plm.SentVariables;
import dev.muster.ras.Scheduler;
import java.util.List;
import java.util.Optional;

/** Gives the ranks of another daemon than the head what a scheduler has set on their host, in place of the head's. */
final class SchedulerVariables {
    private SchedulerVariables() {}

    /** Changes {@code ranks}, which are those of the job's variables that travel. */
    static void adapt(Environment ranks, Environment ofJob, Node node) {
        if (Scheduler.of(ofJob).isEmpty()) {
            return;
        }
        Environment own = node.environment();
        ranks.removeIf(name -> name.startsWith(SentVariables.PREFIX));
        SentVariables.among(own).ifPresent(sent -> takeChanges(sent, own, ranks));
        boolean callersNode = SlurmVariables.nameOneNode(ofJob, own);
        for (String name : HostVariables.GPU_LISTS) {
            copy(name, callersNode && narrows(name, ofJob, own) ? ofJob : own, ranks);
        }
        if (!callersNode) {
            copy(HostVariables.TEMPORARY_FOLDER, own, ranks);
            if (own.text(HostVariables.TEMPORARY_FOLDER).isPresent()) {
                // A launcher may have brought the head's along, and this is /tmp if that cannot be used here.
                ranks.set(
                        HostVariables.TEMPORARY_FOLDER,
                        node.facility(Scratch.class).temporaryFolder().toString());
            }
        }
        SlurmVariables.describeNode(ranks, ofJob, own);
    }

    private static void takeChanges(SentVariables sent, Environment own, Environment ranks) {
        for (String name : sent.changed()) {
            // Such a setting of the MPI library comes from an option or from a site's lock.
            boolean given = name.startsWith("OMPI_MCA_") && !sent.wasSent(name, ranks.bytes(name));
            if (!given && !SlurmVariables.describesTheStep(name)) {
                copy(name, own, ranks);
            }
        }
    }

    /** Whether the caller has picked among the GPUs of the node, as scripts do that run several jobs side by side. */
    private static boolean narrows(String name, Environment callers, Environment own) {
        if (callers.bytes(name) == null) {
            return false;
        }
        Optional<String> granted = own.text(name);
        Optional<String> picked = callers.text(name);
        return granted.isEmpty()
                || picked.isEmpty()
                // A UUID names the same GPU in every step, and -1 names none.
                || !picked.get().matches("[0-9,]+")
                || List.of(granted.get().split(",", -1))
                        .containsAll(List.of(picked.get().split(",", -1)));
    }

    private static void copy(String name, Environment from, Environment to) {
        Bytes value = from.bytes(name);
        if (value == null) {
            to.removeIf(name::equals);
        } else {
            to.set(name, value);
        }
    }
}
