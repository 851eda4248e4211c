package dev.muster.server.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.gson.stream.JsonWriter;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dvm.JobResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The file of {@code --results}: a line of JSON for each job, written as it ends. It is locked while it is open. */
public final class BatchResults implements AutoCloseable {
    private final String file;
    private final FileChannel channel;
    private final String sweep;
    private final SweepHistory history;

    private BatchResults(String file, FileChannel channel, Sweep sweep, SweepHistory history) {
        this.file = file;
        this.channel = channel;
        this.sweep = sweep.toJson().toString();
        this.history = history;
    }

    /**
     * Opens the file, or refuses and leaves it as it was.
     *
     * @param arguments the words of the command that decide what a job computes
     * @param resume whether to go on from its records rather than replace them
     */
    public static BatchResults open(
            String file, String batchFile, String arguments, boolean resume, Consumer<String> warnings) {
        if (file.equals("-")) {
            throw new Refusal("--results cannot be standard output, which is the jobs'", "Name a file.");
        }
        Path path = FileNames.path(file);
        try {
            requireOther(file, batchFile.equals("-") ? "/proc/self/fd/0" : batchFile, "the batch file ");
            requireOther(file, "/proc/self/fd/1", "the jobs' output in ");
            requireOther(file, "/proc/self/fd/2", "the jobs' errors in ");
            if (resume && Files.exists(path) && !Files.isRegularFile(path)) {
                throw new Refusal(
                        "--resume cannot read earlier results from " + file, "Give --results a regular file.");
            }
            FileChannel channel = FileChannel.open(path, resume ? Set.of(CREATE, WRITE, READ) : Set.of(CREATE, WRITE));
            try {
                Sweep sweep = Sweep.of(batchFile, arguments, path);
                SweepHistory history = new SweepHistory();
                if (Files.isRegularFile(path)) {
                    lock(file, channel, warnings);
                    // The lock would go if the file were opened and closed a second time.
                    InputStream records = Channels.newInputStream(channel);
                    keep(channel, resume ? new ResultsReader(file, sweep, history, warnings).read(records) : 0);
                }
                return new BatchResults(file, channel, sweep, history);
            } catch (Refusal | IOException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    /** Returns what stands in the records for a value that may be a secret. */
    public static Bytes concealed(Bytes value) {
        return Bytes.utf8("hash:" + SweepHistory.hash(List.of(value)));
    }

    private static void lock(String file, FileChannel channel, Consumer<String> warnings) {
        try {
            if (channel.tryLock() == null) {
                throw new Refusal(
                        "a batch that is still running writes its results to " + file,
                        "Wait for it to end, or give this one a --results file of its own.");
            }
        } catch (IOException e) {
            warnings.accept(file + " cannot be locked (" + e.getMessage() + "), so see that no other batch uses it");
        }
    }

    /** Keeps that many bytes, and has the next record start a line. */
    private static void keep(FileChannel channel, long length) throws IOException {
        channel.truncate(length).position(length);
        ByteBuffer last = ByteBuffer.allocate(1);
        if (length > 0 && channel.read(last, length - 1) == 1 && last.get(0) != '\n') {
            write(channel, "\n");
        }
    }

    private static void write(FileChannel channel, String text) throws IOException {
        ByteBuffer bytes = UTF_8.encode(text);
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    private static void requireOther(String file, String inUse, String what) throws IOException {
        if (Files.isRegularFile(FileNames.path(file))
                && Files.isSameFile(FileNames.path(file), FileNames.path(inUse))) {
            throw new Refusal("--results would overwrite " + what + file, "Name another file.");
        }
    }

    private static Refusal unwritable(String file, IOException problem) {
        String why = switch (problem) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException other -> other.getReason();
            default -> problem.getMessage();
        };
        return new Refusal(
                "cannot write the results to " + file + " (" + why + ")", "Check the path, and that there is room.");
    }

    /** Takes each line in the order of the file, and returns its job unless an earlier run has it as succeeded. */
    Optional<BatchJob> toRun(BatchFile.JobEntry line) {
        return history.toRun(line);
    }

    void add(BatchJob job, JobResult result) {
        StringWriter text = new StringWriter();
        try {
            JsonWriter json = new JsonWriter(text).beginObject();
            json.name("line").value(job.line().number()).name("status").value(result.status());
            json.name("hosts").beginArray();
            for (String host : result.hosts()) {
                json.value(host);
            }
            json.endArray();
            json.name("submitted").value(result.submitted().toString());
            json.name("started").value(result.started().map(Instant::toString).orElse(null));
            json.name("ended").value(result.ended().toString());
            json.name("seconds")
                    .value(result.started()
                            .map(start ->
                                    Duration.between(start, result.ended()).toMillis() / 1000.0)
                            .orElse(null));
            json.name("job").value(job.number()).name("id").value(job.id());
            json.name("sweep").jsonValue(sweep).endObject();
            write(channel, text + "\n");
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }
}
