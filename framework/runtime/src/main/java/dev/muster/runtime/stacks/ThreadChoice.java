package dev.muster.runtime.stacks;

import dev.muster.stacks.StackFrame;
import dev.muster.stacks.ThreadStack;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks the threads that tell where a rank is, and leaves out those that its libraries keep for themselves. */
final class ThreadChoice {
    private static final Pattern OPENMP =
            Pattern.compile("(GOMP_|gomp_|__kmp).*|.* \\(lib(gomp|omp|iomp5|nvomp)[.-].*");
    private static final Pattern C_LIBRARY = Pattern.compile("(libc|libpthread)[.-].*");

    private ThreadChoice() {}

    /** Takes the threads with the main one first. */
    static List<ThreadStack> among(List<ThreadStack> threads) {
        if (threads.isEmpty()) {
            return threads;
        }
        ThreadStack main = threads.getFirst();
        if (main.frames().stream().anyMatch(ThreadChoice::isOpenMp)) {
            // The main thread may only wait at a barrier for the one that hangs.
            return Stream.concat(Stream.of(main), threads.stream().skip(1).filter(ThreadChoice::worksInTeam))
                    .toList();
        }
        return List.of(
                threads.stream().filter(ThreadChoice::callsLibrary).findFirst().orElse(main));
    }

    private static boolean isOpenMp(StackFrame frame) {
        return OPENMP.matcher(frame.toString()).matches();
    }

    private static boolean worksInTeam(ThreadStack thread) {
        return thread.frames().stream()
                .dropWhile(frame -> !isOpenMp(frame))
                .anyMatch(frame ->
                        !isOpenMp(frame) && !C_LIBRARY.matcher(frame.file()).matches());
    }

    /** A library's own threads have no frame of the program, or only nameless ones. */
    private static boolean callsLibrary(ThreadStack thread) {
        return thread.isCommunicating()
                && thread.frames().stream()
                        .anyMatch(frame -> frame.role() == StackFrame.Role.PROGRAM
                                && !frame.function().isEmpty());
    }
}
