package dev.muster.runtime.job;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.launch.LaunchMonitor;
import dev.muster.runtime.stacks.JobStacks;
import dev.muster.runtime.stacks.SampledLaunch;
import dev.muster.runtime.stacks.StackRequest;
import dev.muster.runtime.stacks.StackText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Takes the stacks of a job and of those that it has spawned: for {@code muster stacks}, and when its time has run out. */
public final class StackReporter {
    /** A job that computes may have a branch for each rank, which would bury the cause of its end. */
    private static final int MAX_BRANCHES_PRINTED = 40;

    private static final Duration TIME_TO_SAMPLE = Duration.ofSeconds(4);

    /** It leaves room to get round silent daemons. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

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

    /**
     * Gives the stacks of each job that has ranks, the submitted one first.
     *
     * @return what ends the sampling early, with the samples that have been taken
     */
    public Runnable take(StackRequest request, Consumer<List<JobStacks>> asker) {
        List<HeadJob> jobs = new ArrayList<>(List.of(supervisor.root()));
        jobs.addAll(supervisor.spawned());
        Map<Integer, List<SampledLaunch>> byJob = new TreeMap<>();
        int launches =
                jobs.stream().mapToInt(job -> job.launches().live().size()).sum();
        Countdown all = new Countdown(
                launches + 1,
                () -> asker.accept(byJob.entrySet().stream()
                        .map(job -> JobStacks.of(job.getKey(), job.getValue()))
                        .toList()));
        List<Runnable> finishers = new ArrayList<>();
        for (HeadJob job : jobs) {
            for (LaunchMonitor launch : job.launches().live()) {
                finishers.add(launch.sample(request, sampled -> {
                    byJob.computeIfAbsent(job.number(), _ -> new ArrayList<>()).add(sampled);
                    all.run();
                }));
            }
        }
        all.run();
        return () -> finishers.forEach(Runnable::run);
    }

    /**
     * Gives the stacks as a message within a bounded time, since the job's end waits for it. The message is empty if the user has
     * turned that off, or no rank runs.
     *
     * @param toolsOnly whether it is also empty if no tool gives a stack
     */
    void describe(boolean toolsOnly, Consumer<String> asker) {
        if (!node.get(Frameworks.PRINT_STACKS) || !supervisor.root().isRunning()) {
            asker.accept("");
            return;
        }
        List<Loop.Timer> timers = new ArrayList<>();
        Consumer<String> once = text -> {
            if (!timers.isEmpty()) {
                timers.forEach(Loop.Timer::cancel);
                timers.clear();
                asker.accept(text);
            }
        };
        timers.add(node.loop().after(TIME_TO_ANSWER, () -> once.accept("")));
        Runnable finish = take(
                StackRequest.usual(node, toolsOnly),
                jobs -> node.loop()
                        .post(() -> once.accept(
                                jobs.stream()
                                                .anyMatch(job -> toolsOnly
                                                        ? job.byTool()
                                                        : !job.tree().ranks().isEmpty())
                                        ? "the stacks of " + StackText.of(jobs, MAX_BRANCHES_PRINTED)
                                        : "")));
        timers.add(node.loop().after(TIME_TO_SAMPLE, finish));
    }
}
