package dev.muster.server.control;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.dvm.ControlMessages.Hello;
import dev.muster.dvm.ControlMessages.Refused;
import dev.muster.dvm.Frame;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ProcessTable;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.socket.Sockets;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One of this user's jobs on this machine, as another command reaches it through its control socket. */
public record RunningJob(String job, int pid) {
    private static final int CHUNK_BYTES = 64 << 10;

    public static List<RunningJob> all() {
        Matcher names = Pattern.compile(" @" + namePrefix() + "([0-9a-f]+)/([0-9]{1,9})\n")
                .matcher(ProcessTable.read("/proc/net/unix").toLatin1());
        return names.results()
                .map(name -> new RunningJob(name.group(1), Integer.parseInt(name.group(2))))
                .distinct()
                .sorted(Comparator.comparingInt(RunningJob::pid))
                .toList();
    }

    /** Takes a job's id, or the process id of the command that started it. The jobs of a batch share that. */
    public static RunningJob named(String job) {
        List<RunningJob> all = all();
        List<RunningJob> ofProcess = all.stream()
                .filter(head -> job.equals(Integer.toString(head.pid)))
                .toList();
        if (ofProcess.size() == 1) {
            return ofProcess.getFirst();
        } else if (ofProcess.size() > 1) {
            throw new Refusal(
                    "process " + job + " runs a batch of several jobs",
                    "Name one by its id, which 'muster ps' shows. 'kill " + job + "' ends them all.");
        }
        return all.stream()
                .filter(head -> head.job.equalsIgnoreCase(job))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "you have no job '" + job + "' on " + ThisProcess.hostName(),
                        all.isEmpty()
                                ? "None of yours runs here. Ask on the host where 'muster run' was typed."
                                : "Your jobs are: "
                                        + all.stream().map(RunningJob::job).collect(Collectors.joining(", ")) + "."));
    }

    /** The socket is in the abstract namespace, so it needs no file and goes with the process. */
    public String socketName() {
        return namePrefix() + job + "/" + pid;
    }

    private static String namePrefix() {
        return "muster/" + ThisProcess.user() + "/";
    }

    public boolean isStopped() {
        return ProcessTable.labelled("/proc/" + pid + "/status", "State:")
                .orElse("")
                .equals("T");
    }

    /** Refuses if the job has, or if it runs on without having answered, as that of another version does. */
    public void requireAccepted(List<Record> answers) {
        if (!answers.isEmpty() && answers.getFirst() instanceof Refused refused) {
            throw new Refusal(refused.problem(), refused.remedy());
        }
        if (answers.isEmpty() && all().contains(this)) {
            throw new Refusal(
                    "job " + job + " did not take the request", "Ask again, with the 'muster' that started it.");
        }
    }

    /** Returns the connection on which the answer comes, or nothing if the job has just ended or is not this user's. */
    public OptionalInt ask(Record request) {
        try {
            int socket = Sockets.connectToName(socketName());
            if (Sockets.peerUser(socket) != ThisProcess.user()) {
                Descriptors.close(socket);
                return OptionalInt.empty();
            }
            Descriptors.writeFully(
                    socket, new Frame(Frame.VERSION, new Hello()).encode().concat(new Frame(0, request).encode()));
            return OptionalInt.of(socket);
        } catch (Errno e) {
            return OptionalInt.empty();
        }
    }

    /** Returns the messages up to the end of the connection, or nothing if it is silent for that long; -1 is for ever. */
    public static Optional<List<Record>> answers(int socket, int silenceMs) {
        try (Memory memory = new Memory()) {
            long buffer = memory.allocate(CHUNK_BYTES);
            Framing framing = new Framing(Frame.MAX_BYTES);
            List<Record> messages = new ArrayList<>();
            while (Descriptors.await(socket, EpollLoop.READABLE, silenceMs)) {
                int count = Libc.READ.attempt(socket, buffer, CHUNK_BYTES);
                if (count <= 0) {
                    return Optional.of(messages);
                }
                ByteBuffer input = Native.read(buffer, count).asBuffer();
                for (Bytes content = framing.next(input); content != null; content = framing.next(input)) {
                    messages.add(Frame.decode(content).message());
                }
            }
            return Optional.empty();
        } catch (ProtocolException e) {
            throw new UncheckedIOException(e);
        } finally {
            Descriptors.close(socket);
        }
    }
}
