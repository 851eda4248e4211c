package dev.muster.itests.bench;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ends what a run has left, on any host, so that it cannot slow the next. */
final class Leftovers {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Supplier<Stream<ProcessHandle>> processes;
    private final Set<ProcessHandle> servers;
    private final Set<ProcessHandle> standing = new HashSet<>();

    /** Of the supplied processes, those that are there already are spared. */
    Leftovers(Supplier<Stream<ProcessHandle>> processes) {
        this.processes = processes;
        this.servers = processes.get().collect(Collectors.toSet());
    }

    /** The processes that were not there at first, spared or not. */
    Stream<ProcessHandle> added() {
        return processes.get().filter(process -> !servers.contains(process));
    }

    /** Returns the processes that would be ended now. From here on they are spared, and so is all that they start. */
    List<ProcessHandle> spareNew() {
        List<ProcessHandle> added = left(List.of());
        standing.addAll(added);
        return added;
    }

    /** Ends processes that were spared, with all that they have started. */
    void end(List<ProcessHandle> spared) throws InterruptedException {
        spared.forEach(standing::remove);
        endAllWith(spared);
    }

    void endWith(Process run) throws InterruptedException {
        endAllWith(
                run.isAlive()
                        ? Stream.concat(Stream.of(run.toHandle()), run.descendants())
                                .toList()
                        : List.of());
    }

    private void endAllWith(List<ProcessHandle> tree) throws InterruptedException {
        // Asked first, since a killed srun would keep its allocation.
        tree.forEach(ProcessHandle::destroy);
        long killNs = System.nanoTime() + GRACE.toNanos();
        long giveUpNs = killNs + 10 * GRACE.toNanos();
        for (List<ProcessHandle> left = left(tree); !left.isEmpty(); left = left(tree)) {
            if (System.nanoTime() - giveUpNs > 0) {
                throw new IllegalStateException("the processes " + left + " outlive SIGKILL");
            }
            if (System.nanoTime() - killNs > 0) {
                left.forEach(ProcessHandle::destroyForcibly);
            }
            Thread.sleep(20);
        }
    }

    private List<ProcessHandle> left(List<ProcessHandle> tree) {
        // A zombie has no command.
        return Stream.concat(tree.stream(), processes.get())
                .filter(process ->
                        !servers.contains(process) && process.info().command().isPresent() && !isStanding(process))
                .toList();
    }

    private boolean isStanding(ProcessHandle process) {
        return standing.contains(process)
                || process.parent().filter(this::isStanding).isPresent();
    }
}
