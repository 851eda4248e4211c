package dev.muster.runtime.job;

import dev.muster.core.Node;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.stacks.JobStacks;
import dev.muster.runtime.stacks.StackRequest;
import dev.muster.runtime.stacks.StackText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Takes the stacks of a job and of those that it has spawned: for {@code muster stacks}, and when its time has run out. */
public final class StackReporter {
    /** A job that computes may have a branch for each rank, which would bury the cause of its end. */
    private static final int MAX_BRANCHES_PRINTED = 40;

    private final Supervisor supervisor;
    private final Node node;
    private final JobOrder order;

    StackReporter(Supervisor supervisor, Node node, JobOrder order) {
        this.supervisor = supervisor;
        this.node = node;
        this.order = order;
    }

    /** What the job's parameters ask for. */
    public StackRequest usualRequest() {
        return StackRequest.usual(node, false);
    }

    /** The names of the components that the job allows. */
    public List<String> components() {
        return order.selector().allowedNames(Frameworks.STACKS);
    }

    /** Gives the stacks of each job that has ranks, the submitted one first. */
    public void take(StackRequest request, Consumer<List<JobStacks>> asker) {
        List<HeadJob> jobs = new ArrayList<>(List.of(supervisor.root()));
        jobs.addAll(supervisor.spawned());
        Map<Integer, JobStacks> taken = new TreeMap<>();
        Countdown all = new Countdown(jobs.size(), () -> asker.accept(List.copyOf(taken.values())));
        for (HeadJob job : jobs) {
            job.launches().sample(request, launches -> {
                if (!launches.isEmpty()) {
                    taken.put(job.number(), JobStacks.of(job.number(), launches));
                }
                all.run();
            });
        }
    }

    /**
     * Gives the stacks as a message, which is empty if the user has turned that off or no rank runs.
     *
     * @param toolsOnly whether it is also empty if no tool gives a stack
     */
    void describe(boolean toolsOnly, Consumer<String> asker) {
        if (!node.get(Frameworks.PRINT_STACKS) || !supervisor.root().isRunning()) {
            asker.accept("");
            return;
        }
        take(
                StackRequest.usual(node, toolsOnly),
                jobs -> asker.accept(
                        jobs.stream()
                                        .anyMatch(job -> toolsOnly
                                                ? job.byTool()
                                                : !job.tree().ranks().isEmpty())
                                ? "the stacks of " + StackText.of(jobs, MAX_BRANCHES_PRINTED)
                                : ""));
    }
}
