package dev.muster.runtime;

import dev.muster.errmgr.Failure;
import dev.muster.mca.Settings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the jobs under one head share. */
final class Venue {
    final Daemon head;
    final Fleet fleet;
    final Seats seats;
    /** Whether it is a DVM, and so outlives its jobs. */
    final boolean lasting;

    private final Set<JobRun> jobs = new LinkedHashSet<>();
    private final Map<String, Launch> launches = new HashMap<>();
    private @Nullable Rendezvous rendezvous;
    private Fleet.Listener lossListener = (_, _) -> {};
    private Runnable whenEmpty = () -> {};

    Venue(
            Daemon head,
            Settings settings,
            Installation installation,
            boolean resilient,
            boolean lasting,
            Consumer<String> say) {
        this.head = head;
        this.lasting = lasting;
        fleet = new Fleet(head, settings, installation, resilient, say, this::lost);
        seats = new Seats(head.node().loop(), fleet.census::machineOf);
    }

    void whenLost(Fleet.Listener listener) {
        lossListener = listener;
    }

    private void lost(int daemon, Failure failure) {
        lossListener.lost(daemon, failure);
        jobs().forEach(job -> job.contained(() -> job.lost(daemon, failure)));
    }

    List<JobRun> jobs() {
        return List.copyOf(jobs);
    }

    void add(JobRun job) {
        jobs.add(job);
    }

    void remove(JobRun job) {
        if (jobs.remove(job) && jobs.isEmpty()) {
            whenEmpty.run();
        }
    }

    void whenEmpty(Runnable callback) {
        whenEmpty = callback;
        if (jobs.isEmpty()) {
            callback.run();
        }
    }

    void launched(Launch launch) {
        launches.put(launch.spec().namespace().name(), launch);
    }

    /** Its ranks are gone. */
    void ended(Launch launch) {
        String namespace = launch.spec().namespace().name();
        if (launches.remove(namespace) != null && rendezvous != null) {
            rendezvous.ended(namespace);
        }
    }

    Rendezvous rendezvous() {
        if (rendezvous == null) {
            rendezvous = new Rendezvous(head.node().loop(), launches);
        }
        return rendezvous;
    }
}
