package dev.muster.stacks.proc;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import java.io.File;
import java.time.Duration;
import java.util.List;

/** Shows what /proc tells without any tool: the program, and where in the kernel it sleeps. */
@Provides(framework = Stacks.FRAMEWORK, name = "proc", priority = 10)
public final class ProcStacks implements Stacks {
    @Override
    public String language() {
        return NO_LANGUAGE;
    }

    @Override
    public boolean applies(RankProgram process) {
        return true;
    }

    @Override
    public Runnable read(Node node, RankProgram process, Listener listener) {
        String where = process.waitChannel().isEmpty() ? "" : " in the kernel's " + process.waitChannel();
        String state = switch (process.state()) {
            case RUNNING -> "running";
            case SLEEPING -> "sleeping" + where;
            case UNINTERRUPTIBLE -> "in uninterruptible sleep" + where;
            case STOPPED -> "stopped";
        };
        ThreadStack stack = new ThreadStack(List.of(
                StackFrame.of(new File(process.executable()).getName(), "", 0),
                StackFrame.of("[" + state + "]", "", 0)));
        return node.loop().after(Duration.ZERO, () -> listener.found(List.of(stack)))::cancel;
    }
}
