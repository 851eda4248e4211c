package dev.muster.runtime.job;

import dev.muster.core.Loop;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.launch.JobStatus;
import dev.muster.runtime.launch.Survey;
import dev.muster.runtime.scheduling.Placer;
import dev.muster.runtime.summary.HostNames;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Says how a job stands and what it waits for: to {@code muster ps}, on the terminal, and when its time has run out. */
record StatusReporter(
        Supplier<JobState> state, Placer placer, ActiveLaunches launches, DaemonTable table, JobHooks hooks) {
    private static final Duration PROGRESS_AFTER = Duration.ofSeconds(1);
    private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);
    private static final int ROOM_FOR_NAMES = 36;

    void status(Consumer<JobStatus> asker) {
        JobState now = state.get();
        String name =
                now.mayLaunch() && placer.isWaiting() ? "waiting" : now.name().toLowerCase(Locale.ROOT);
        String hook = hooks.awaited();
        if (now.hasRanks() && !launches.isEmpty()) {
            launches.survey(surveys -> asker.accept(new JobStatus(
                    name, hook, Survey.ranksOf(surveys), launches.plan().places())));
        } else {
            asker.accept(new JobStatus(
                    name,
                    now.mayLaunch() ? awaited() : hook.isEmpty() ? "its output to be read" : hook,
                    List.of(),
                    Map.of()));
        }
    }

    /** Gives words that can follow "the job ran out of time". */
    void standing(Consumer<String> asker) {
        if (!hooks.awaited().isEmpty()) {
            asker.accept(" while waiting for " + hooks.awaited());
        } else if (state.get() == JobState.RUNNING && !launches.isEmpty()) {
            launches.survey(surveys ->
                    asker.accept((surveys.getFirst().isWaiting() ? " in a fence" : "") + Survey.describe(surveys)));
        } else {
            asker.accept(state.get().mayLaunch() ? " while waiting for " + awaited() : "");
        }
    }

    /** If daemons are slow to start, shows which, until the job has been launched. */
    void showProgress(Loop loop, UserTerminal terminal) {
        loop.after(PROGRESS_AFTER, () -> refresh(loop, terminal));
    }

    private void refresh(Loop loop, UserTerminal terminal) {
        if (state.get() != JobState.PREPARING || placer.isWaiting()) {
            return;
        }
        List<String> awaited = table.awaitedHosts();
        if (!awaited.isEmpty()) {
            int total = table.size() - 1;
            String names = HostNames.sorted(awaited);
            terminal.showProgress("daemons up: " + (total - awaited.size()) + " of " + total + "; waiting for "
                    + (names.length() > ROOM_FOR_NAMES ? names.substring(0, ROOM_FOR_NAMES - 3) + "..." : names));
        }
        loop.after(PROGRESS_EVERY, () -> refresh(loop, terminal));
    }

    private String awaited() {
        if (placer.isWaiting()) {
            return placer.lacking();
        }
        List<String> hosts = table.awaitedHosts();
        return hosts.isEmpty() ? "its ranks to be started" : "the daemons of " + HostNames.sorted(hosts);
    }
}
