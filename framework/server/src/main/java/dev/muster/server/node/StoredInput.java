package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.posix.process.OtherProcess;
import dev.muster.runtime.UserInput;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a snapshot keeps of a regular file that was its job's standard input. A restart that is given no input reads it again.
 *
 * @param start where the input began in the file
 * @param size that of the file when the job began
 */
public record StoredInput(Path path, long start, long size) {
    private static final String LIST = "input";
    private static final String PIPE_LIST = "input-pipe";

    /**
     * Notes in a job's description what the process has as its input. Call it before any of that is read. It warns if
     * the ranks may now see an end of file where the {@code earlier} job, which this one goes on from, had data.
     */
    public static void describe(
            Loop loop,
            int pid,
            Map<String, List<Bytes>> earlier,
            Map<String, List<Bytes>> description,
            Consumer<String> warn) {
        Optional<StoredInput> own = FileInput.ofProcess(loop, pid)
                .flatMap(file -> inputOf(pid).map(path -> new StoredInput(path, file.start(), file.size())));
        if (own.isPresent()) {
            own.get().addTo(description);
        } else if (!isWantedBy(pid)) {
            description.put(PIPE_LIST, List.of(Bytes.utf8("true")));
            read(earlier)
                    .ifPresent(file -> warn.accept("the job read its standard input from " + file.path
                            + ", and now reads a pipe\nTo have that file read again, restart it with </dev/null."));
        } else if (earlier.containsKey(PIPE_LIST)) {
            description.put(PIPE_LIST, earlier.get(PIPE_LIST));
            warn.accept("the job's standard input was a pipe, which a snapshot does not keep\n"
                    + "If the job needs that input, pipe it into 'muster restart'. If not, add --stdin none.");
        }
    }

    /** Returns the regular file that the process has as its input, if it has one that still has a name. */
    public static Optional<Path> fileOf(int pid) {
        return inputOf(pid).filter(Files::isRegularFile);
    }

    /** Whether the process was given no input: it has a terminal or /dev/null. */
    public static boolean isWantedBy(int pid) {
        return inputOf(pid).equals(Optional.of(Path.of("/dev/null")))
                || new OtherProcess(pid).terminalSize(0).isPresent();
    }

    private static Optional<Path> inputOf(int pid) {
        try {
            return Optional.of(Files.readSymbolicLink(Path.of("/proc/" + pid + "/fd/0")));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Returns nothing if the job of a snapshot read no file, or the snapshot does not say. */
    public static Optional<StoredInput> read(Map<String, List<Bytes>> job) {
        return Optional.ofNullable(job.get(LIST))
                .map(words -> words.stream().map(Bytes::toString).toList())
                .map(words -> new StoredInput(
                        Path.of(URI.create(words.get(0))), Long.parseLong(words.get(1)), Long.parseLong(words.get(2))));
    }

    /** The path is written as a URI, which keeps its bytes in any locale. */
    public void addTo(Map<String, List<Bytes>> job) {
        job.put(LIST, List.of(Bytes.utf8(path.toUri().toString()), Bytes.utf8("" + start), Bytes.utf8("" + size)));
    }

    /** Refuses a file that has gone or has been cut short, which would give a false end. */
    public UserInput open(Loop loop) {
        return FileInput.at(loop, path, start)
                .filter(file -> file.size() >= size)
                .orElseThrow(() -> new Refusal(
                        "the job read its standard input from " + path + ", which is gone, unreadable or cut short",
                        "Give the input again (< FILE). If the job needs none, add --stdin none."));
    }
}
