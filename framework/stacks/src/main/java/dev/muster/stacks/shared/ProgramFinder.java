package dev.muster.stacks.shared;

import dev.muster.stacks.RankProgram;
import java.util.Optional;

/** The facility by which a daemon looks at its ranks' processes. */
public interface ProgramFinder {
    /** Returns the program that the process runs, or nothing if it has exited. It may block, and any thread may call it. */
    Optional<RankProgram> programOf(int pid);

    /** Returns the finder of this machine. */
    static ProgramFinder ofThisHost() {
        return new HostProgramFinder();
    }
}
