package dev.muster.stacks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the stack of a thread in native code, and finds its start-up code and its call of MPI. */
public final class NativeStack {
    private static final Pattern MPI_FUNCTION = Pattern.compile("P?(MPIX?_[A-Z][a-z0-9_]+)");
    private static final Pattern FORTRAN_BINDING = Pattern.compile("[po]?mpi_([a-z])([a-z0-9_]*?)(_f08(ts)?|_f)?_*");
    private static final Pattern FORTRAN_MODULE = Pattern.compile("^__(\\w+?)_MOD_(\\w+)$");
    private static final Pattern LIBRARY =
            Pattern.compile("lib(mpi|mpich|mpifort|mpichfort|mpicxx|mpi_\\w+|oshmem|nccl|rccl)\\.so.*");
    private static final Pattern C_LIBRARY = Pattern.compile("(libc|libpthread)[.-].*");
    private static final Set<String> MAIN = Set.of("main", "MAIN__");
    private static final Set<String> STARTUP =
            Set.of("_start", "start_thread", "clone", "clone3", "__clone", "__clone3");

    private record Call(String function, String module, String source, int line) {}

    private final List<Call> innermostFirst = new ArrayList<>();

    /** Whether the process has loaded a library whose calls are folded. */
    public static boolean mayCommunicate(RankProgram process) {
        return process.libraries().stream().anyMatch(LIBRARY.asMatchPredicate());
    }

    /** Adds the caller of the frame that was added last. Whatever is not known is empty, or 0. */
    public void addCaller(String function, String module, String source, int line) {
        // A symbol may carry its version, as in "pause@@GLIBC_2.2.5", and a module its process, as in "[vdso: 4711]".
        innermostFirst.add(new Call(
                function.replaceFirst("@.*", ""),
                baseName(module.replaceFirst(": \\d+]$", "]")),
                baseName(source),
                line));
    }

    /** Takes the kernel's number for the thread, or 0. */
    public ThreadStack build(int thread) {
        List<Call> calls = innermostFirst.reversed();
        int first = firstOfProgram(calls);
        List<StackFrame> frames = new ArrayList<>();
        int entry = calls.size();
        for (Call call : calls) {
            boolean enters = entry == calls.size() && entersLibrary(call);
            if (enters) {
                entry = frames.size();
            }
            StackFrame frame = StackFrame.of(
                    enters
                            ? standardName(call.function)
                            : FORTRAN_MODULE.matcher(call.function).replaceFirst("$1::$2"),
                    call.source.isEmpty() ? call.module : call.source,
                    call.line);
            frames.add(frames.size() < first ? frame.as(StackFrame.Role.STARTUP) : frame);
        }
        return new ThreadStack(frames, thread).communicatingFrom(entry);
    }

    private static int firstOfProgram(List<Call> calls) {
        for (int i = 0; i < calls.size(); i++) {
            if (MAIN.contains(calls.get(i).function)) {
                return i;
            }
        }
        // A stripped program has no name for main, nor for _start, which calls the C library.
        int first = calls.size() > 1 && isStartup(calls.get(1)) ? 1 : 0;
        while (first < calls.size() - 1 && isStartup(calls.get(first))) {
            first++;
        }
        return first;
    }

    private static boolean isStartup(Call call) {
        return STARTUP.contains(call.function)
                || call.function.startsWith("__libc_start_")
                || C_LIBRARY.matcher(call.module).matches();
    }

    /** A program may be linked statically, and may have functions of its own such as "mpi_setup_". */
    private static boolean entersLibrary(Call call) {
        return MPI_FUNCTION.matcher(call.function).matches()
                || LIBRARY.matcher(call.module).matches();
    }

    /** A call has several symbols, such as PMPI_Recv and mpi_recv_f08_, of which a tool shows any. */
    private static String standardName(String function) {
        Matcher inC = MPI_FUNCTION.matcher(function);
        if (inC.matches()) {
            return inC.group(1);
        }
        Matcher inFortran = FORTRAN_BINDING.matcher(function.toLowerCase(Locale.ROOT));
        return inFortran.matches()
                ? "MPI_" + inFortran.group(1).toUpperCase(Locale.ROOT) + inFortran.group(2)
                : function;
    }

    private static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
