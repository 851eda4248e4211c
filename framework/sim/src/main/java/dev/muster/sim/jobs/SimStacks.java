package dev.muster.sim.jobs;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.sim.cluster.SimComponent;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.stacks.shared.LinuxProcess;
import dev.muster.stacks.shared.ProgramFinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/** Gives each simulated rank one of a few stacks. They are dealt at random, which leaves no ranges to shorten the lists. */
@Provides(framework = Stacks.FRAMEWORK, name = "sim", priority = 0, variable = SimComponent.VARIABLE)
public final class SimStacks extends SimComponent implements Stacks {
    private static final Duration TIME_TO_READ = Duration.ofMillis(10);
    private static final int DEPTH = 12;

    /** Returns the finder of a simulated node, on which every rank is a sleeping program. */
    static ProgramFinder finder() {
        return pid -> Optional.of(new LinuxProcess(
                pid, "simulated", RankProgram.State.SLEEPING, Set.of(), "", "", 0, List.of(), List.of(), Set.of(), 0));
    }

    /** Returns the function in which the rank is, when there are so many. */
    public static String functionOf(int rank, int groups) {
        return "phase" + new SplittableRandom(rank).nextInt(groups);
    }

    @Override
    public String language() {
        return "simulated";
    }

    @Override
    public boolean applies(RankProgram process) {
        return true;
    }

    @Override
    public Runnable read(Node node, RankProgram process, Listener listener) {
        String function = functionOf(process.pid() - SimRank.FIRST_PID, node.facility(SimJobs.class).stackGroups);
        List<StackFrame> frames = new ArrayList<>(List.of(StackFrame.of("main", "main.c", 1)));
        for (int line = 1; line < DEPTH; line++) {
            frames.add(StackFrame.of(function, "solver.c", line));
        }
        return node.loop().after(TIME_TO_READ, () -> listener.found(List.of(new ThreadStack(frames))))::cancel;
    }
}
