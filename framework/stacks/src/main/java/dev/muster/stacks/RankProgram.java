package dev.muster.stacks;

import dev.muster.core.Environment;
import java.util.List;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** The program of a rank at one moment. Behind a wrapper such as a shell script, it is the process that the wrapper runs. */
@ProviderType
public interface RankProgram {
    /** What its main thread does. */
    enum State {
        RUNNING,
        SLEEPING,
        /** It waits inside the kernel, as for a file server, and takes no signal until that ends. */
        UNINTERRUPTIBLE,
        STOPPED
    }

    int pid();

    /** The path of its executable file, or only its name if the path cannot be read. */
    String executable();

    State state();

    /** The kernel's numbers for those of its threads that are using a CPU, or wait for one. */
    Set<Integer> runningThreads();

    /** The function of the kernel in which its main thread sleeps, or nothing. */
    String waitChannel();

    /** The name of the debugger that is attached to it, or nothing. */
    String tracer();

    /** Whether it has a handler for the signal of that number. */
    boolean catches(int signal);

    /** This and the next two are empty for a process in uninterruptible sleep, whose memory may not be readable. */
    List<String> arguments();

    Environment environment();

    /** The names of the shared libraries that it has loaded, without their folders. */
    Set<String> libraries();

    /** The host's {@code kernel.yama.ptrace_scope}, which is 0 if it has no Yama. */
    int ptraceScope();
}
