package dev.muster.posix.process;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Terminals;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What /proc shows of another process of this user. What cannot be read there is empty. */
public final class OtherProcess {
    private static final int PATH_MAX = 4096;

    private final int pid;
    private final Map<String, String> texts = new HashMap<>();
    private @Nullable Environment variables;

    public OtherProcess(int pid) {
        this.pid = pid;
    }

    public int pid() {
        return pid;
    }

    /** The variables that it was started with, or that the caller of the launcher script had. */
    public Environment environment() {
        return ThisProcess.asCallers(variables());
    }

    public Bytes directory() {
        return link("cwd");
    }

    /** Its umask, or that of the caller of the launcher script. */
    public OptionalInt umask() {
        Optional<String> digits = callers("UMASK", "status", "Umask:");
        return digits.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(digits.get(), 8));
    }

    /** Its soft limit, or that of the caller of the launcher script. */
    public OptionalLong softLimit(Limit limit) {
        Optional<String> value = callers(limit.name(), "limits", limit.label());
        return value.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Limit.parse(value.get()));
    }

    private Optional<String> callers(String name, String file, String label) {
        Optional<String> noted = variables().text(ThisProcess.CALLERS + name);
        return noted.isPresent() ? noted : ProcessTable.wordAfter(text(file), label);
    }

    private Environment variables() {
        if (variables == null) {
            variables = Environment.of(ThisProcess.zeroTerminated(file("environ")));
        }
        return variables;
    }

    /** A file of its folder in /proc, as that stood at the first look. */
    String text(String name) {
        return texts.computeIfAbsent(name, _ -> ProcessTable.read(file(name)).toLatin1());
    }

    public boolean hasJoinedStreams() {
        return link("fd/1").equals(link("fd/2"));
    }

    /** See {@link Terminals#size}. */
    public OptionalInt terminalSize(int descriptor) {
        String target = link("fd/" + descriptor).toLatin1();
        if (target.equals("/dev/tty")) {
            // Opened here, that name would stand for this process's terminal, of which there is none.
            return OptionalInt.of(0);
        }
        if (!target.startsWith("/dev/pts/") && !target.startsWith("/dev/tty") && !target.equals("/dev/console")) {
            return OptionalInt.empty();
        }
        try {
            int terminal = Descriptors.open(
                    Bytes.utf8(file("fd/" + descriptor)),
                    Descriptors.WRITE_ONLY | Descriptors.NONBLOCK | Terminals.NO_CONTROLLING_TERMINAL);
            OptionalInt size = Terminals.size(terminal);
            Descriptors.close(terminal);
            return size;
        } catch (Errno e) {
            // As after su, which leaves the terminal to its first owner.
            return OptionalInt.of(0);
        }
    }

    public boolean isInBackground() {
        String stat = ProcessTable.read(file("stat")).toLatin1();
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return fields.length > 5 && !fields[5].equals("-1") && !fields[5].equals(fields[2]);
    }

    Bytes link(String name) {
        try (Memory memory = new Memory()) {
            long target = memory.allocate(PATH_MAX);
            return Native.read(target, Math.max(0, Libc.READLINK.attempt(memory.string(file(name)), target, PATH_MAX)));
        }
    }

    private String file(String name) {
        return "/proc/" + pid + "/" + name;
    }
}
