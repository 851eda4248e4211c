package dev.muster.stacks.shared;

import dev.muster.stacks.RankProgram;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;

/** This host's processes at one moment, among which it finds the program behind a rank's wrappers. Its calls may block. */
public final class ProcessTree {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "ash", "zsh", "ksh", "csh", "tcsh", "fish");

    /** Where the kernel has a process that waits for its child, or for the signal of its end. */
    private static final Pattern WAITS_FOR_CHILD =
            Pattern.compile("do_wait|.*sigsuspend.*|kernel_wait4|do_sigtimedwait.*");

    /** Apptainer's first process, and the init of its containers. They have several threads, and wait in none of those places. */
    private static final Pattern CONTAINER_STARTER = Pattern.compile(".*/(apptainer|singularity)/bin/starter");

    /** These serve a container's files, as children of its starter. */
    private static final Set<String> IMAGE_DRIVERS =
            Set.of("squashfuse", "squashfuse_ll", "fuse-overlayfs", "fuse2fs", "gocryptfs");

    /** Only a rank's real program loads one of these. */
    private static final Pattern PARALLEL_LIBRARY =
            Pattern.compile("lib(mpi|mpich|pmix|pmi2?|nccl|rccl|torch_cpu)\\.so.*");

    /** The search for such a library reads each process's maps, and so ends after this many. */
    private static final int MAX_SEARCHED = 32;

    private final Map<Integer, ProcessStat> byPid = new HashMap<>();
    private final Map<Integer, List<ProcessStat>> children = new HashMap<>();

    private ProcessTree() {}

    public static ProcessTree read() {
        ProcessTree tree = new ProcessTree();
        for (String name : ProcFiles.list("/proc")) {
            if (Character.isDigit(name.charAt(0))) {
                ProcessStat.read("/proc/" + name).filter(ProcessStat::isAlive).ifPresent(stat -> {
                    tree.byPid.put(stat.pid(), stat);
                    tree.children
                            .computeIfAbsent(stat.parent(), _ -> new ArrayList<>())
                            .add(stat);
                });
            }
        }
        return tree;
    }

    /** Returns the program that the rank's process runs, which may be that process itself, or nothing if it has exited. */
    public Optional<RankProgram> programOf(int pid) {
        ProcessStat rank = byPid.get(pid);
        if (rank == null || childrenOf(rank).isEmpty()) {
            return LinuxProcess.read(pid);
        }
        // The child of a script may have ended since the tree was read.
        return parallelProgram(rank)
                .or(() -> LinuxProcess.read(behindWrappers(rank).pid()))
                .or(() -> LinuxProcess.read(pid));
    }

    /** Returns the outermost process that has loaded MPI or the like. Those below it are its workers. */
    private Optional<RankProgram> parallelProgram(ProcessStat rank) {
        Queue<ProcessStat> waiting = new ArrayDeque<>(List.of(rank));
        for (int searched = 0; searched < MAX_SEARCHED && !waiting.isEmpty(); searched++) {
            ProcessStat next = waiting.remove();
            Optional<RankProgram> found = LinuxProcess.read(next.pid())
                    .filter(process -> process.libraries().stream().anyMatch(PARALLEL_LIBRARY.asMatchPredicate()));
            if (found.isPresent()) {
                return found;
            }
            waiting.addAll(childrenOf(next));
        }
        return Optional.empty();
    }

    /** Of several children, such as those of "prog | tee log", the program is the one that has worked most, or the first. */
    private ProcessStat behindWrappers(ProcessStat process) {
        if (childrenOf(process).isEmpty() || !isWrapper(process)) {
            return process;
        }
        return childrenOf(process).stream()
                .map(this::behindWrappers)
                .min(Comparator.comparing((ProcessStat child) -> IMAGE_DRIVERS.contains(child.name()))
                        .thenComparing(ProcessStat::cpuTenths, Comparator.reverseOrder())
                        .thenComparing(ProcessStat.OLDEST_FIRST))
                .orElseThrow();
    }

    private static boolean isWrapper(ProcessStat process) {
        String folder = "/proc/" + process.pid();
        String executable = ProcFiles.link(folder + "/exe");
        return SHELLS.contains(new File(executable).getName())
                || CONTAINER_STARTER.matcher(executable).matches()
                || (process.threads() == 1
                        && WAITS_FOR_CHILD
                                .matcher(ProcFiles.text(folder + "/wchan"))
                                .matches());
    }

    private List<ProcessStat> childrenOf(ProcessStat process) {
        return children.getOrDefault(process.pid(), List.of());
    }
}
