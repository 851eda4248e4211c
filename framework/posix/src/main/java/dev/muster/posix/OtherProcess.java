package dev.muster.posix;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** What /proc shows of another process of this user. What cannot be read there is empty. */
public final class OtherProcess {
    private static final int NO_CONTROLLING_TERMINAL = 0x100;
    private static final int PATH_MAX = 4096;

    private final int pid;

    public OtherProcess(int pid) {
        this.pid = pid;
    }

    public int pid() {
        return pid;
    }

    /** The variables that it was started with, or that the caller of the launcher script had. */
    public Environment environment() {
        return ThisProcess.environment(file("environ"));
    }

    public Bytes directory() {
        return link("cwd");
    }

    public OptionalInt umask() {
        Optional<String> digits = Processes.labelled(file("status"), "Umask:");
        return digits.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(digits.get(), 8));
    }

    public OptionalLong softLimit(Limit limit) {
        Optional<String> value = Processes.labelled(file("limits"), limit.label());
        return value.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(value.get().equals("unlimited") ? Long.MAX_VALUE : Long.parseLong(value.get()));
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
                    Descriptors.WRITE_ONLY | Descriptors.NONBLOCK | NO_CONTROLLING_TERMINAL);
            OptionalInt size = Terminals.size(terminal);
            Descriptors.close(terminal);
            return size;
        } catch (Errno e) {
            // As after su, which leaves the terminal to its first owner.
            return OptionalInt.of(0);
        }
    }

    public boolean isInBackground() {
        String stat = Processes.read(file("stat")).toLatin1();
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return fields.length > 5 && !fields[5].equals("-1") && !fields[5].equals(fields[2]);
    }

    private Bytes link(String name) {
        try (Memory memory = new Memory()) {
            long target = memory.allocate(PATH_MAX);
            return Native.read(target, Math.max(0, Libc.READLINK.attempt(memory.string(file(name)), target, PATH_MAX)));
        }
    }

    private String file(String name) {
        return "/proc/" + pid + "/" + name;
    }
}
