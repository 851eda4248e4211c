package dev.muster.stacks.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.stacks.RankProgram;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What /proc has shown of a process. Bit 0 of {@code caught} stands for signal 1. */
public record LinuxProcess(
        int pid,
        String executable,
        State state,
        Set<Integer> runningThreads,
        String waitChannel,
        String tracer,
        long caught,
        List<String> arguments,
        List<String> variables,
        Set<String> libraries,
        int ptraceScope)
        implements RankProgram {

    private static final String DELETED = " (deleted)";

    /** Returns nothing if the process has exited. It may block. */
    static Optional<RankProgram> read(int pid) {
        String folder = "/proc/" + pid;
        return ProcessStat.read(folder).filter(ProcessStat::isAlive).map(stat -> of(folder, stat));
    }

    private static RankProgram of(String folder, ProcessStat stat) {
        State state = switch (stat.state()) {
            case 'R' -> State.RUNNING;
            case 'D' -> State.UNINTERRUPTIBLE;
            case 'T', 't' -> State.STOPPED;
            default -> State.SLEEPING;
        };
        // Such a process may hold the lock on its memory, for which a reader of these files would wait.
        UnaryOperator<String> fromMemory = name -> state == State.UNINTERRUPTIBLE ? "" : ProcFiles.text(folder + name);
        String status = ProcFiles.text(folder + "/status");
        String executable = ProcFiles.link(folder + "/exe").replace(DELETED, "");
        String channel = ProcFiles.text(folder + "/wchan");
        String scope = ProcFiles.text("/proc/sys/kernel/yama/ptrace_scope").strip();
        return new LinuxProcess(
                stat.pid(),
                executable.isEmpty() ? stat.name() : executable,
                state,
                ProcFiles.list(folder + "/task").stream()
                        .flatMap(thread -> ProcessStat.read(folder + "/task/" + thread).stream())
                        .filter(thread -> thread.state() == 'R')
                        .map(ProcessStat::pid)
                        .collect(Collectors.toUnmodifiableSet()),
                channel.equals("0") ? "" : channel,
                ProcessStat.read("/proc/" + number(status, "TracerPid"))
                        .map(ProcessStat::name)
                        .orElse(""),
                Long.parseUnsignedLong(number(status, "SigCgt"), 16),
                words(fromMemory.apply("/cmdline")),
                words(fromMemory.apply("/environ")),
                fromMemory
                        .apply("/maps")
                        .lines()
                        // A debugger maps the libraries of its program too, but only to read them.
                        .filter(line -> line.contains(" r-x"))
                        .map(line -> line.substring(line.lastIndexOf('/') + 1).replace(DELETED, ""))
                        .filter(name -> name.contains(".so"))
                        .collect(Collectors.toUnmodifiableSet()),
                scope.isEmpty() ? 0 : Integer.parseInt(scope));
    }

    private static String number(String status, String label) {
        Matcher line = Pattern.compile("(?m)^" + label + ":\\s*(\\p{XDigit}+)$").matcher(status);
        return line.find() ? line.group(1) : "0";
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\0", 0));
    }

    @Override
    public boolean catches(int signal) {
        return (caught >>> (signal - 1) & 1) != 0;
    }

    @Override
    public Environment environment() {
        return Environment.of(variables.stream().map(Bytes::utf8).toList());
    }
}
