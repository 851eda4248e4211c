package dev.muster.stacks.shared;

import dev.muster.stacks.RankProgram;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds programs in /proc. Ranks that are looked at together share one reading of all processes. */
final class HostProgramFinder implements ProgramFinder {
    private static final long FRESH_NS = 100_000_000;

    private @Nullable ProcessTree tree;
    private long readNs;

    @Override
    public Optional<RankProgram> programOf(int pid) {
        return freshTree().programOf(pid);
    }

    private synchronized ProcessTree freshTree() {
        if (tree == null || System.nanoTime() - readNs > FRESH_NS) {
            tree = ProcessTree.read();
            readNs = System.nanoTime();
        }
        return tree;
    }
}
