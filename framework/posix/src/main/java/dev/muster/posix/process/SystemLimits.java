package dev.muster.posix.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The limits on processes and memory that this process is under, and that its children inherit. */
public final class SystemLimits {
    public static final String USER_PROCESSES = "ulimit -u";

    /** The launcher script lists here, one on each line, the files of its cgroups that hold a limit. */
    private static final String CGROUP_FILES = ThisProcess.CALLERS + "CGROUP_LIMITS";

    private static final String PIDS = "pids.max";
    private static final String LIMITS = "/proc/self/limits";

    /** A limit, and where it is set: a file, or an option of ulimit. */
    public record Cap(String source, long value) {}

    private SystemLimits() {}

    /** The limits on processes and threads that are the user's or a cgroup's. */
    public static List<Cap> onProcesses() {
        List<Cap> caps = ofCgroups(true);
        if (ThisProcess.user() != 0) {
            addUlimit(caps, "Max processes", USER_PROCESSES);
        }
        return caps;
    }

    /** The kernel's limits on the processes and threads of the whole machine. */
    public static List<Cap> onAllProcesses() {
        List<Cap> caps = new ArrayList<>();
        addFile(caps, "/proc/sys/kernel/pid_max");
        addFile(caps, "/proc/sys/kernel/threads-max");
        return caps;
    }

    /** The limits in bytes on the memory of this process and its children together, not counting swap space. */
    public static List<Cap> onSharedMemory() {
        return ofCgroups(false);
    }

    /** The limits in bytes that each process has for itself. */
    public static List<Cap> onOwnMemory() {
        List<Cap> caps = new ArrayList<>();
        addUlimit(caps, "Max address space", "ulimit -v");
        addUlimit(caps, "Max data size", "ulimit -d");
        return caps;
    }

    /** Returns a figure of /proc/meminfo, such as {@code SwapTotal}. */
    public static long machineKb(String name) {
        return Long.parseLong(ProcessTable.labelled("/proc/meminfo", name + ":").orElse("0"));
    }

    /**
     * Counts the processes and threads that are under one of {@link #onProcesses}. It returns 0 for the user's if those of the
     * whole machine leave the room that is wanted, since they are slow to count.
     */
    public static long counted(Cap cap, long roomWanted) {
        if (!cap.source.equals(USER_PROCESSES)) {
            return number(new File(cap.source).getParent() + "/pids.current").orElse(0L);
        }
        String load = ProcessTable.read("/proc/loadavg").toLatin1();
        int slash = load.indexOf('/');
        long ofMachine = slash < 0 ? 0 : Long.parseLong(load.substring(slash + 1, load.indexOf(' ', slash)));
        return cap.value - ofMachine >= roomWanted ? 0 : threadsOfUser();
    }

    private static long threadsOfUser() {
        Integer user = ThisProcess.user();
        long threads = 0;
        for (File process : requireNonNullElse(new File("/proc").listFiles(), new File[0])) {
            try {
                if (Character.isDigit(process.getName().charAt(0))
                        && user.equals(Files.getAttribute(process.toPath(), "unix:uid"))) {
                    threads += requireNonNullElse(new File(process, "task").list(), new String[0]).length;
                }
            } catch (IOException e) {
                // It has just ended.
            }
        }
        return threads;
    }

    private static List<Cap> ofCgroups(boolean onProcesses) {
        List<Cap> caps = new ArrayList<>();
        for (String file : requireNonNullElse(System.getenv(CGROUP_FILES), "").split("\n", -1)) {
            if (!file.isEmpty() && file.endsWith(PIDS) == onProcesses) {
                addFile(caps, file);
            }
        }
        return caps;
    }

    private static void addUlimit(List<Cap> caps, String label, String option) {
        long soft = Limit.parse(ProcessTable.labelled(LIMITS, label).orElse("unlimited"));
        if (soft != Long.MAX_VALUE) {
            caps.add(new Cap(option, soft));
        }
    }

    private static void addFile(List<Cap> caps, String file) {
        Optional<Long> value = number(file);
        if (value.isPresent()) {
            caps.add(new Cap(file, value.get()));
        }
    }

    private static Optional<Long> number(String file) {
        String text = ProcessTable.read(file).toLatin1().strip();
        return text.isEmpty() || !Character.isDigit(text.charAt(0))
                ? Optional.empty()
                : Optional.of(Long.parseLong(text));
    }
}
