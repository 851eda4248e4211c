package dev.muster.cli.run;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.EpollLoop;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Processes;
import dev.muster.posix.Sockets;
import dev.muster.posix.ThisProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The head of one of this user's jobs on this machine, seen from another command. */
public record RunningHead(String job, int pid) {
    private static final int CHUNK_BYTES = 64 << 10;

    public static List<RunningHead> all() {
        Matcher names = Pattern.compile(" @" + ControlSocket.namePrefix() + "([0-9a-f]+)/([0-9]{1,9})\n")
                .matcher(Processes.read("/proc/net/unix").toLatin1());
        return names.results()
                .map(name -> new RunningHead(name.group(1), Integer.parseInt(name.group(2))))
                .distinct()
                .sorted(Comparator.comparingInt(RunningHead::pid))
                .toList();
    }

    public static RunningHead named(String job) {
        List<RunningHead> all = all();
        return all.stream()
                .filter(head -> head.job.equalsIgnoreCase(job))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "you have no job '" + job + "' on " + ThisProcess.hostName(),
                        all.isEmpty()
                                ? "None of yours runs here. Ask on the host where 'muster run' was typed."
                                : "Your jobs are: "
                                        + all.stream().map(RunningHead::job).collect(Collectors.joining(", ")) + "."));
    }

    public boolean isStopped() {
        return Processes.labelled("/proc/" + pid + "/status", "State:")
                .orElse("")
                .equals("T");
    }

    /** Returns the connection on which the answer comes, or nothing if the job has just ended or is not this user's. */
    public OptionalInt ask(char request) {
        try {
            int socket = Sockets.connectToName(ControlSocket.namePrefix() + job + "/" + pid);
            if (Sockets.peerUser(socket) != ThisProcess.user()) {
                Descriptors.close(socket);
                return OptionalInt.empty();
            }
            Descriptors.writeFully(socket, Bytes.utf8(String.valueOf(request)));
            return OptionalInt.of(socket);
        } catch (Errno e) {
            return OptionalInt.empty();
        }
    }

    /** Reads the connection to its end, unless it is silent for that long; -1 is for ever. */
    public static Optional<Bytes> answer(int socket, int silenceMs) {
        try (Memory memory = new Memory()) {
            long buffer = memory.allocate(CHUNK_BYTES);
            List<Bytes> parts = new ArrayList<>();
            while (Descriptors.await(socket, EpollLoop.READABLE, silenceMs)) {
                int count = Libc.READ.attempt(socket, buffer, CHUNK_BYTES);
                if (count <= 0) {
                    return Optional.of(Bytes.join(parts));
                }
                parts.add(Native.read(buffer, count));
            }
            return Optional.empty();
        } finally {
            Descriptors.close(socket);
        }
    }
}
