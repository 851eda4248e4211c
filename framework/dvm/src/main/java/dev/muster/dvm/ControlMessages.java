package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a client and a head say to each other on a local socket, which is a DVM's or the control socket of one job.
 * Released clients depend on the bytes of each message, so add a new one instead of changing one.
 */
public final class ControlMessages {
    /** The place of a type in this list is its number on the wire. */
    static final List<Class<? extends Record>> TYPES = List.of(
            Hello.class,
            Refused.class,
            RunJob.class,
            ChangeDvm.class,
            SignalJob.class,
            CancelJob.class,
            OutputWritten.class,
            InputRead.class,
            InputFailed.class,
            AskHosts.class,
            RanksOutput.class,
            Notice.class,
            LastNotice.class,
            ShowProgress.class,
            WantInput.class,
            JobResult.class,
            DvmHosts.class,
            RestartJob.class,
            AskStatus.class,
            StatusPart.class,
            AskCheckpoint.class,
            Checkpointed.class,
            Cancelling.class,
            AskRunning.class,
            RunningJobs.class,
            AskGpus.class,
            DvmGpus.class,
            AskCounters.class,
            CountersAnswer.class,
            AskStacks.class,
            StacksPart.class,
            StacksEnd.class,
            TakeTerminal.class,
            KeysTyped.class,
            TerminalResized.class,
            TerminalLost.class,
            ReleaseTerminal.class,
            OfferJob.class,
            JobAccepted.class,
            JobHandedBack.class,
            ErrorText.class,
            LastErrorText.class,
            OutputError.class,
            InputError.class);

    private ControlMessages() {}

    /** A client's first message. The id of its frame is the client's {@link Frame#VERSION}. Its standard input may come along as a descriptor. */
    public record Hello() {}

    /** The head's last message on a connection. */
    public record Refused(String problem, String remedy) {}

    /** Gives a DVM the arguments of {@code muster run}. The last answer is a {@link JobResult}. */
    public record RunJob(Submission submission) {}

    /** The same for {@code muster restart}. */
    public record RestartJob(Submission submission) {}

    /** The same for {@code muster dvm}. */
    public record ChangeDvm(Submission submission) {}

    /** Has the job do what {@code muster run} does at this signal. A job that has ended takes no notice. */
    public record SignalJob(int number) {}

    /** Ends the job as SIGTERM would, whether it waits or runs. A control socket answers with {@link Cancelling}. */
    public record CancelJob() {}

    /** The connection closes when the job is gone. */
    public record Cancelling() {}

    /** Stream 1 is output and 2 is errors. The ranks block unless each is answered with {@link OutputWritten}. */
    public record RanksOutput(int stream, Tail data) {
        /** The stream of what the rank with the terminal shows there. It comes only after {@link TakeTerminal}. */
        public static final int TERMINAL = 3;
    }

    /** Answers the oldest {@link RanksOutput}. The failure is in the system's words. */
    public record OutputWritten(WriteOutcome outcome, String failure) {
        public static final OutputWritten WELL = new OutputWritten(WriteOutcome.WRITTEN, "");

        /** What became of the output. */
        public enum WriteOutcome {
            WRITTEN,
            READER_LEFT,
            FAILED
        }

        static OutputWritten read(WireReader in) {
            return new OutputWritten(in.choice(WriteOutcome.class), in.text());
        }

        void write(WireWriter out) {
            out.choice(outcome).text(failure);
        }
    }

    /** Text of Muster's own, with no prefix. */
    public record Notice(Tail text) {}

    /** A notice that must not wait behind output. Only an attached job gets this and the next two. */
    public record LastNotice(Tail text) {}

    /** Shows what the job waits for. An empty line erases that. */
    public record ShowProgress(Tail line) {}

    /** Asks for the next bytes of standard input. */
    public record WantInput() {}

    /** Answers {@link WantInput} with bytes, or with none at the end. */
    public record InputRead(Tail data) {}

    /** Answers {@link WantInput} with the system's words for a failure. */
    public record InputFailed(Tail why) {}

    /** Asks a DVM for its {@link DvmHosts}. */
    public record AskHosts() {}

    /** Answers {@link AskHosts}. */
    public record DvmHosts(List<DvmHost> hosts) {}

    /** Asks a DVM for its {@link DvmGpus}. One of an earlier release hangs up. */
    public record AskGpus() {}

    /** Answers {@link AskGpus}, for the hosts whose GPUs are known. */
    public record DvmGpus(List<HostGpus> hosts) {}

    /**
     * The GPUs of one of a DVM's hosts.
     *
     * @param usedThousandths how much of them jobs hold, in thousandths of a GPU
     * @param held the numbers of those of which a job holds anything
     * @param ranks how many ranks hold them
     */
    public record HostGpus(String host, int count, int usedThousandths, Ranges held, int ranks) {}

    /** Asks a DVM which of this client's jobs have been launched and have not ended. */
    public record AskRunning() {}

    /** Answers {@link AskRunning} with the ids of their frames. */
    public record RunningJobs(List<Long> ids) {}

    /** Asks a control socket for its job's entry in {@code muster ps --json}. */
    public record AskStatus() {}

    /** A part of that entry, which for a large job would not fit one frame. */
    public record StatusPart(Bytes json) {}

    /** Asks a control socket what its job's ranks use and write, for {@code muster top}. */
    public record AskCounters() {}

    /** Answers {@link AskCounters}. The runtime knows how the counters are encoded. */
    public record CountersAnswer(String command, long seconds, Bytes counters) {}

    /** Asks a control socket for a snapshot, and with {@code stop} for the job's end after it. */
    public record AskCheckpoint(boolean stop) {}

    /** The snapshot is complete. If the job is to stop, the note says so, and the connection closes when it is gone. */
    public record Checkpointed(long number, String note) {}

    /**
     * Asks a control socket for the output of {@code muster stacks}. What is absent is left to the job's parameters.
     *
     * @param component empty for all
     */
    public record AskStacks(
            Optional<Integer> samples,
            Optional<Duration> interval,
            Optional<Duration> timeout,
            boolean full,
            boolean allThreads,
            String component,
            boolean json,
            boolean picture) {}

    /** A part of that output, or of its picture. */
    public record StacksPart(boolean picture, Bytes text) {}

    /** Follows the last part, and says whether every running rank could be looked at. */
    public record StacksEnd(boolean complete) {}

    /** Has the client make its terminal's keys raw, and send the next three. Only an attached job with {@code --tty} gets it. */
    public record TakeTerminal() {}

    public record KeysTyped(Tail keys) {}

    /** The columns are in the high half, and the rows in the low half. */
    public record TerminalResized(int size) {}

    public record TerminalLost(Tail why) {}

    /** Has the client restore its terminal's modes. */
    public record ReleaseTerminal() {}

    /**
     * Gives a DVM an attached job that may not be for it, since the client has not read the line. The answer is {@link JobHandedBack},
     * or else the job goes as after {@link RunJob}.
     *
     * @param restart whether the arguments are those of {@code muster restart}
     * @param minimal whether the client is the one in C, which cannot lend its terminal and gets each notice as {@link ErrorText}
     */
    public record OfferJob(List<Bytes> arguments, boolean restart, boolean minimal) {}

    /** Comes before any rank of an offered job starts. */
    public record JobAccepted() {}

    /** The client is to read the line itself. No rank has started, and none of its input has been read. */
    public record JobHandedBack(Tail why) {}

    /** Bytes for standard error, after the output that came before. They need no answer. */
    public record ErrorText(Tail text) {}

    /** The same for a {@link LastNotice}. */
    public record LastErrorText(Tail text) {}

    /** Answers the oldest {@link RanksOutput}, for a client that has no words for a failure. */
    public record OutputError(int errno) {}

    /** Answers {@link WantInput} in the same way. */
    public record InputError(int errno) {}

    /** Bytes or text at the end of a message, where they need no length. */
    public record Tail(Bytes bytes) {
        public Tail(String text) {
            this(Bytes.utf8(text));
        }

        static Tail read(WireReader in) {
            return new Tail(in.rest());
        }

        void write(WireWriter out) {
            out.rest(bytes);
        }

        @Override
        public String toString() {
            return bytes.toString();
        }
    }
}
