package dev.muster.server.report;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.child.Programs;
import dev.muster.posix.io.MaskedFiles;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.io.WorkerThread;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.history.ReportOptions;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.services.UserFiles;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The file of one job's {@code --report}. A thread of its own opens and writes it, since a file system may hang. */
public final class ReportFile {
    private static final Duration TIME_TO_WRITE = Duration.ofSeconds(60);

    /** Output that is stuck must not keep the job from ending. */
    private static final Duration TIME_TO_COMPLAIN = Duration.ofSeconds(2);

    private static final Pattern STANDARD_STREAM = Pattern.compile("(?:/dev|/proc/self)/(?:(stdout|fd/1)|stderr|fd/2)");

    private interface FileWork {
        void run() throws IOException;
    }

    private final Loop loop;
    private final JobRequest request;
    private final Bytes name;
    private final UserFiles files;
    private final JobHistory history;
    private final WorkerThread worker;
    private boolean created;

    /** Stays open until the report is written, or its reader would see an end first. Only the worker uses it. */
    private UserFiles.@Nullable OpenFile pipeOrDevice;

    public ReportFile(Loop loop, JobRequest request, ReportOptions options) {
        this.loop = loop;
        this.request = request;
        name = options.file();
        files = new MaskedFiles(OptionalInt.of(options.umask()));
        history = new JobHistory(loop);
        worker = new WorkerThread("muster-report", loop);
    }

    public JobHistory history() {
        return history;
    }

    /** Makes the file empty, so that an earlier report is not taken for this job's if Muster is killed. */
    public void create(Runnable done, Consumer<Refusal> refused) {
        attempt(this::createNow, problem -> {
            created = problem.isEmpty();
            if (created) {
                done.run();
            } else {
                refused.accept(new Refusal(problem.get(), "Give --report a file in a folder that you can write to."));
            }
        });
    }

    /**
     * Writes the report, unless the file was refused.
     *
     * @param message what Muster has said of the job's end
     * @param failed runs in place of {@code done}, once the user has been told
     */
    public void write(int status, String message, UserTerminal terminal, Runnable done, Runnable failed) {
        if (!created) {
            done.run();
            return;
        }
        ReportJson json = new ReportJson(
                request.conditions().job(),
                ProgramSpec.commandLine(request.programs()),
                status,
                message,
                history.close());
        attempt(() -> writeNow(json), problem -> {
            if (problem.isEmpty()) {
                done.run();
                return;
            }
            terminal.say(problem.get() + "\nThe job itself ended with status " + status + ".");
            Runnable once = new Countdown(1, failed);
            terminal.whenWritten(once);
            loop.after(TIME_TO_COMPLAIN, once);
        });
    }

    /** Calls back once, with the problem if there is one. */
    private void attempt(FileWork work, Consumer<Optional<String>> outcome) {
        Attempt attempt = new Attempt(outcome);
        worker.submit(() -> {
            try {
                work.run();
                loop.post(() -> attempt.end(Optional.empty()));
            } catch (IOException | Errno | OutOfMemoryError e) {
                loop.post(() -> attempt.end(Optional.of(String.valueOf(e.getMessage()))));
            }
        });
        worker.retire();
    }

    private void createNow() throws IOException {
        if (STANDARD_STREAM.matcher(name.toLatin1()).matches()) {
            return;
        }
        UserFiles.OpenFile file = open();
        File made = new File(name.toString());
        if (made.exists() && !made.isFile()) {
            pipeOrDevice = file;
        } else {
            file.close();
        }
    }

    private void writeNow(ReportJson json) throws IOException {
        Bytes content = Bytes.utf8(ReportPage.isWanted(name) ? ReportPage.around(json.text()) : json.text());
        // Opened again, a file that holds the job's output would be overwritten.
        Matcher stream = STANDARD_STREAM.matcher(name.toLatin1());
        if (stream.matches()) {
            Descriptors.writeFully(stream.group(1) == null ? StandardStreams.ERROR : StandardStreams.OUTPUT, content);
            return;
        }
        if (pipeOrDevice == null && new File(name.toString()).length() > 0) {
            throw new IOException("something else has written to it since the job began, and that is kept");
        }
        try (UserFiles.OpenFile file = pipeOrDevice == null ? open() : pipeOrDevice) {
            file.write(content);
        }
    }

    private UserFiles.OpenFile open() throws IOException {
        // A missing folder is more likely a slip than a wish to have it made.
        int slash = name.lastIndexOf('/');
        if (slash > 0 && !Programs.isFolder(name.slice(0, slash))) {
            throw new IOException("the folder " + name.slice(0, slash) + " is missing or cannot be entered");
        }
        return files.create(name);
    }

    private final class Attempt {
        private final Consumer<Optional<String>> outcome;
        private final Loop.Timer deadline;
        private boolean over;

        Attempt(Consumer<Optional<String>> outcome) {
            this.outcome = outcome;
            deadline = loop.after(
                    TIME_TO_WRITE, () -> end(Optional.of("it takes more than " + TIME_TO_WRITE.toSeconds() + " s")));
        }

        void end(Optional<String> why) {
            if (!over) {
                over = true;
                deadline.cancel();
                outcome.accept(why.map(words -> "cannot write the report " + name + ": " + words));
            }
        }
    }
}
