package dev.muster.server.client;

import dev.muster.core.Refusal;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.dvm.ControlMessages.JobAccepted;
import dev.muster.dvm.ControlMessages.JobHandedBack;
import dev.muster.dvm.ControlMessages.LastNotice;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.dvm.ControlMessages.Refused;
import dev.muster.dvm.ControlMessages.RestartJob;
import dev.muster.dvm.ControlMessages.RunJob;
import dev.muster.dvm.ControlMessages.SignalJob;
import dev.muster.dvm.ControlMessages.WantInput;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.dvm.Frame;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import dev.muster.posix.Errno;
import dev.muster.posix.io.Shortage;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import dev.muster.posix.socket.InputPassingChannel;
import dev.muster.server.job.ForwardedSignals;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code muster run --dvm}: hands its arguments to the DVM, and stands in for the job's streams and signals. The
 * launcher script starts it alone where it can, unless the client in C (libexec/client) serves. It starts no OSGi framework and no loop.
 */
public final class DvmClient {
    private static final long JOB = 0;

    private DvmClient() {}

    /** The arguments are the DVM's name, and then those of {@code muster run}. */
    public static void main(String[] arguments) {
        Shortage.endProcessOnIt();
        Signals.prepare();
        int status;
        try {
            status = run(arguments[0], new RunJob(new Submission(ThisProcess.arguments(arguments.length - 1), true)));
        } catch (Refusal e) {
            System.err.print(StandardStreams.prefixed(e.getMessage()));
            status = Refusal.EXIT_STATUS;
        }
        ThisProcess.exit(status);
    }

    /** Sends a {@link RunJob} or {@link RestartJob}, and returns the job's exit status. */
    public static int run(String name, Record job) {
        return ((JobResult) run(connect(name), job)).status();
    }

    /** Connects, or refuses if the user has no such DVM on this host. */
    static DvmConnection connect(String name) {
        DvmFolder folder = new DvmFolder();
        Path socket = folder.socket(name);
        if (!folder.exists()) {
            throw folder.absent(name);
        }
        InputPassingChannel channel;
        try {
            channel = new InputPassingChannel(socket.toString());
        } catch (Errno e) {
            throw folder.absent(name);
        }
        if (channel.peerUser() != ThisProcess.user()) {
            channel.close();
            throw folder.ofAnotherUser(name);
        }
        return DvmConnection.over(channel, name);
    }

    /** Returns the {@link JobResult}. For an {@link OfferJob} it may be a {@link JobHandedBack}, or the {@link Refused} of a DVM that takes none. */
    static Record run(DvmConnection dvm, Record job) {
        try (dvm) {
            dvm.send(JOB, job);
            OutputWriter output = new OutputWriter(dvm);
            // Beside the job's start, and ahead of its first output. A job that is handed back needs the signals as
            // they were.
            output.start(job instanceof OfferJob ? () -> {} : () -> forwardSignals(dvm, output));
            try {
                return serve(dvm, output, job instanceof OfferJob);
            } finally {
                output.releaseTerminal();
            }
        }
    }

    private static Record serve(DvmConnection dvm, OutputWriter output, boolean offered) {
        InputSender input = new InputSender(dvm, JOB);
        boolean accepted = !offered;
        while (true) {
            Frame frame;
            try {
                frame = dvm.next();
            } catch (Refusal e) {
                output.finish();
                if (accepted) {
                    throw e;
                }
                ProblemAndRemedy why = ProblemAndRemedy.of(e.getMessage());
                return new Refused(why.problem(), why.remedy());
            }
            // A switch on types would cost the start more than the job does.
            if (frame.message() instanceof JobResult result) {
                if (!result.outputAbandoned()) {
                    output.finish();
                }
                return result;
            } else if (offered && frame.message() instanceof JobHandedBack) {
                output.finish();
                return frame.message();
            } else if (offered && frame.message() instanceof JobAccepted) {
                accepted = true;
                forwardSignals(dvm, output);
            } else if (frame.message() instanceof WantInput) {
                input.sendNext();
            } else if (frame.message() instanceof LastNotice notice) {
                output.sayPastStuckOutput(notice.text().toString());
            } else {
                output.add(frame);
            }
        }
    }

    private static void forwardSignals(DvmConnection dvm, OutputWriter output) {
        List<Integer> signals = new ArrayList<>(List.of(
                Signals.INT, Signals.TERM, Signals.HUP, Signals.USR1, Signals.USR2, Signals.TSTP, Signals.CONT));
        // Only the DVM has read the line, and knows which of these the job forwards.
        signals.addAll(ForwardedSignals.OPTIONAL);
        for (int number : signals) {
            Signals.handle(number, () -> {
                dvm.send(JOB, new SignalJob(number));
                if (number == Signals.INT || number == Signals.TERM || number == Signals.HUP) {
                    output.stopWaiting();
                }
            });
        }
    }
}
