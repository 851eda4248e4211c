package dev.muster.posix.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.child.Spawn;
import dev.muster.posix.signal.Signals;
import java.util.stream.Stream;

/**
 * A shell in a session of its own that restores the modes of standard input, should this process die while they are raw. The
 * ranks' guardian would act too late, when they have ended, and a DVM's client has none.
 */
final class ModesGuardian {
    /** The user's shell may have set modes of its own by then, which must stay. No line editor turns the signals off. */
    private static final String SCRIPT = """
            trap '' HUP INT TERM USR1 USR2
            saved=$(stty -g) || exit
            echo
            read -r _ <&1
            case $(stty -a) in *-isig*) exec stty "$saved" ;; esac
            """;

    private final int pid;
    private final int socket;

    /** Blocks until the shell has noted the present modes, or refuses. */
    ModesGuardian() {
        Environment environment = new Environment()
                .set("PATH", "/usr/bin:/bin:" + System.getenv().getOrDefault("PATH", "/usr/local/bin"));
        Descriptors.Pair ends = Descriptors.socketPair();
        socket = ends.ours();
        int nothing = Descriptors.openNull();
        try {
            pid = Spawn.start(
                    Bytes.utf8("/bin/sh"),
                    Stream.of("sh", "-c", SCRIPT, "terminal-guardian")
                            .map(Bytes::utf8)
                            .toList(),
                    environment,
                    Bytes.utf8("/"),
                    0,
                    ends.theirs(),
                    nothing);
        } finally {
            Descriptors.close(ends.theirs());
            Descriptors.close(nothing);
        }
        try (Memory memory = new Memory()) {
            if (Libc.READ.attempt(socket, memory.allocate(1), 1) != 1) {
                end();
                throw new Refusal(
                        "--tty needs stty to guard the terminal's modes, and 'stty -g' has failed",
                        "Check that coreutils is installed on this host.");
            }
        }
    }

    void end() {
        Libc.KILL.call(pid, Signals.KILL);
        Libc.WAITPID.attempt(pid, 0, 0);
        Descriptors.close(socket);
    }
}
