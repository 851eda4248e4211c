package dev.muster.posix.process;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Platform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What this process was given, byte for byte, which the JVM's own calls do not keep. */
public final class ThisProcess {
    public static final int RUSAGE_BYTES = 144;
    public static final int MAXRSS_OFFSET = 32;

    /** The launcher script keeps variables that would disturb the JVM under this prefix. */
    private static final String HIDDEN = "MUSTER_HIDDEN_";

    /** With this prefix the script notes the umask and each soft limit that it has lifted for Muster's own sake. */
    static final String CALLERS = "MUSTER_CALLERS_";

    private static final List<String> SET_FOR_THE_JVM = List.of("LC_ALL", "_JAVA_SR_SIGNUM", "MALLOC_ARENA_MAX");
    private static final int PATH_MAX = 4096;

    /** A cache: every thread would find the same. */
    private static int id;

    private ThisProcess() {}

    /** Returns the last arguments of the command line. */
    public static List<Bytes> arguments(int count) {
        List<Bytes> all = zeroTerminated("/proc/self/cmdline");
        return all.subList(all.size() - count, all.size());
    }

    /** Returns the variables as the caller of the launcher script had them. */
    public static Environment environment() {
        return asCallers(Environment.of(zeroTerminated("/proc/self/environ")));
    }

    static Environment asCallers(Environment actual) {
        Environment callers = actual.copy()
                .removeIf(
                        name -> name.startsWith(HIDDEN) || name.startsWith(CALLERS) || SET_FOR_THE_JVM.contains(name));
        for (String name : actual.names()) {
            if (name.startsWith(HIDDEN)) {
                callers.set(name.substring(HIDDEN.length()), requireNonNull(actual.bytes(name)));
            }
        }
        return callers;
    }

    public static Bytes directory() {
        try (Memory memory = new Memory()) {
            long path = Libc.GETCWD.call(memory.allocate(PATH_MAX), PATH_MAX);
            if (path == 0) {
                throw new Refusal(
                        "cannot tell the current folder: " + Errno.describe(Native.errno()),
                        "Change to a folder that exists.");
            }
            return Native.readString(path);
        }
    }

    /** Moves to the root folder if the current one has been removed. */
    public static void leaveRemovedFolder() {
        if (link("/proc/self/cwd").endsWith(" (deleted)")) {
            try (Memory memory = new Memory()) {
                Libc.CHDIR.require(memory.string("/"));
            }
        }
    }

    /** Leaves the caller's terminal, with its keys and its hangup. This process must not lead a process group. */
    public static void startSession() {
        Libc.SETSID.require();
    }

    /** Whether standard output and error lead to the same place. */
    public static boolean hasJoinedStreams() {
        return link("/proc/self/fd/1").equals(link("/proc/self/fd/2"));
    }

    public static String hostName() {
        return ProcessTable.read("/proc/sys/kernel/hostname").toString().strip();
    }

    public static int id() {
        if (id == 0) {
            id = Integer.parseInt(link("/proc/self"));
        }
        return id;
    }

    public static int user() {
        return (int) Libc.GETUID.call();
    }

    /** The caller's umask. Muster's own is the same, except that it takes no right from the owner. */
    public static int umask() {
        String noted = System.getenv(CALLERS + "UMASK");
        return noted == null ? ownUmask() : Integer.parseInt(noted, 8);
    }

    public static int ownUmask() {
        return Integer.parseInt(
                ProcessTable.labelled("/proc/self/status", "Umask:").orElseThrow(), 8);
    }

    /** The caller's soft limit, which may be lower than Muster's own. */
    public static long softLimit(Limit limit) {
        String noted = System.getenv(CALLERS + limit.name());
        if (noted != null) {
            return Limit.parse(noted);
        }
        return limit == Limit.OPEN_FILES ? DescriptorLimit.atStart() : limit.soft();
    }

    public static long peakKb() {
        return ProcessTable.statusKb("self", "VmHWM:");
    }

    public static Bytes random(int count) {
        try (Memory memory = new Memory()) {
            long address = memory.allocate(count);
            for (int done = 0; done < count; ) {
                done += Libc.GETRANDOM.require(address + done, count - done, 0);
            }
            return Native.read(address, count);
        }
    }

    /** Ends the process at once. The JVM's own exit waits 0.3 s for any thread that is blocked in a system call. */
    public static void exit(int status) {
        // Ahead of the halt, so that the start-up cache has the classes that the real exit needs.
        long function = Libc.SYSCALL.address();
        long number = Platform.SYS_EXIT_GROUP;
        if (Boolean.getBoolean("muster.training")) {
            // The JVM writes its start-up cache on the way out.
            Runtime.getRuntime().halt(status);
        }
        Native.call(function, number, status);
    }

    public static String link(String path) {
        try {
            return Files.readSymbolicLink(Path.of(path)).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Bytes> zeroTerminated(String file) {
        Bytes content = ProcessTable.read(file);
        List<Bytes> items = new ArrayList<>();
        for (int start = 0, end; (end = content.indexOf('\0', start)) >= 0; start = end + 1) {
            items.add(content.slice(start, end));
        }
        return items;
    }
}
