package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.signal.Signals;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A shell in a session of its own that ends this process's children, runs its last commands and removes its files, should this process die
 * without having done so. It starts with the first thing to look after. Any thread may call.
 */
public final class Guardian {
    private static final int NOT_STARTED = -1;

    private final Map<Path, Long> files = new LinkedHashMap<>();
    private final Set<Long> commands = new HashSet<>();
    private long nextFile;
    private long nextCommand;
    private int pid;
    private int orders = NOT_STARTED;
    private int sessions;
    private boolean closed;

    /**
     * Says that ranks are about to be started, and how to know one that was not yet {@linkplain #watch watched}.
     *
     * @param mark a {@code NAME=VALUE} that all of them have
     */
    public void beginSpawning(String mark, Duration grace) {
        order("g " + tenths(grace) + "\nm " + mark);
    }

    public void endSpawning() {
        order("m ");
    }

    /** The grace is the time between SIGTERM and SIGKILL. */
    public synchronized void watch(int session, Duration grace) {
        sessions++;
        order("+ " + session + " " + tenths(grace));
    }

    private static long tenths(Duration time) {
        return Math.ceilDiv(time.toMillis(), 100);
    }

    public synchronized void forget(List<Integer> ids) {
        sessions -= ids.size();
        StringJoiner lines = new StringJoiner("\n");
        for (int id : ids) {
            lines.add("- " + id);
        }
        if (!ids.isEmpty()) {
            order(lines.toString());
        }
    }

    /** Call it before the file is made, since this process may be killed at any moment. */
    public synchronized void removeAtEnd(Path file) {
        if (files.putIfAbsent(file, nextFile) == null) {
            order("f " + nextFile++ + " " + file);
        }
    }

    /** The file has been removed. */
    public synchronized void forgetFile(Path file) {
        Long number = files.remove(file);
        if (number != null) {
            order("r " + number);
        }
    }

    /** Takes the arguments of the script's {@code run_command}. The result takes them back. */
    synchronized Runnable runAtEnd(List<Bytes> words) {
        long number = nextCommand++;
        StringBuilder line = new StringBuilder("c " + number);
        for (Bytes word : words) {
            line.append(" '")
                    .append(word.toLatin1().replace("'", "'\\''").replace("\n", "'\"$newline\"'"))
                    .append('\'');
        }
        order(Bytes.latin1(line + "\n"));
        commands.add(number);
        return () -> withdraw(number);
    }

    private synchronized void withdraw(long number) {
        commands.remove(number);
        order("w " + number);
    }

    /** Removes the files. The guardian goes too, unless a session is left for it to end, or a command to run. */
    public synchronized void close() {
        closed = true;
        for (Path file : files.keySet()) {
            ScratchFolders.remove(file.toFile());
        }
        if (orders != NOT_STARTED && sessions == 0 && commands.isEmpty()) {
            orders = NOT_STARTED;
            Libc.KILL.call(pid, Signals.KILL);
            Libc.WAITPID.attempt(pid, 0, 0);
        }
    }

    /** Starts it ahead of need. */
    public synchronized void wake() {
        if (orders == NOT_STARTED && !closed) {
            start();
        }
    }

    private void order(String line) {
        order(Bytes.utf8(line + "\n"));
    }

    private synchronized void order(Bytes lines) {
        wake();
        if (closed) {
            return;
        }
        try {
            Descriptors.writeFully(orders, lines);
        } catch (Errno e) {
            // Somebody killed the guardian, which is no reason to end the job.
            if (e.number() != Errno.EPIPE) {
                throw e;
            }
        }
    }

    private void start() {
        Environment environment = new Environment()
                .set("PATH", "/usr/bin:/bin:" + System.getenv().getOrDefault("PATH", "/usr/local/bin"))
                .set("GUARDIAN", GuardianScript.TEXT);
        // Its command line leaves out Muster's name, so that "pkill -f muster" spares it.
        List<Bytes> command = List.of(
                Bytes.utf8("sh"), Bytes.utf8("-c"), Bytes.utf8("eval \"$GUARDIAN\""), Bytes.utf8("rank-guardian"));
        Descriptors.Pair pipe = Descriptors.pipeToChild();
        int nothing = Descriptors.openNull();
        try {
            pid = Spawn.start(
                    Bytes.utf8("/bin/sh"), command, environment, Bytes.utf8("/"), pipe.theirs(), nothing, nothing);
        } finally {
            Descriptors.close(pipe.theirs());
            Descriptors.close(nothing);
        }
        orders = pipe.ours();
    }
}
