package dev.muster.cli;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.mca.Spelling;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Signals;
import dev.muster.posix.StandardStreams;
import dev.muster.posix.ThisProcess;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** Hands the command line to its command, and the outcome to the caller. */
public final class Cli {
    private static final String USAGE = """
            Usage: muster COMMAND [ARGUMENT...]

              run         Run a program as many ranks: muster run -n 4 hostname
              map         Show where run would put each rank
              info        Show the components and their parameters
              doctor      Try each step of a launch on each host
              dvm         Keep daemons up for many jobs
              ps          Show your running jobs
              kill        End a job
              checkpoint  Have a job save a snapshot
              snapshots   List and check the snapshots in a folder
              restart     Run a job again from a snapshot
              sim         Simulate a launch on many nodes, or jobs under faults
              dist        Build a site's own distribution

            'muster COMMAND --help' says more, and 'muster --version' gives the version.
            """;

    private static final List<String> COMMANDS = List.of(
            "run", "map", "info", "doctor", "dvm", "ps", "kill", "checkpoint", "snapshots", "restart", "sim", "dist");

    /** Ends a command that was only asked a question. */
    static final class Answered extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final int status;

        Answered(int status) {
            this.status = status;
        }
    }

    private Cli() {}

    /**
     * Never returns.
     *
     * @param argumentCount how many there are; they are read as bytes from the process's command line
     */
    public static void main(Product product, int argumentCount) {
        Session session = new Session(product);
        int status;
        try {
            status = dispatch(session, ThisProcess.arguments(argumentCount));
        } catch (Answered e) {
            status = e.status;
        } catch (RuntimeException | Error e) {
            System.err.print(StandardStreams.prefixed(explain(session, e)));
            status = Refusal.EXIT_STATUS;
        }
        session.close();
        if (Boolean.getBoolean("muster.training")) {
            // The JVM writes its start-up cache on the way out.
            Runtime.getRuntime().halt(status);
        }
        ThisProcess.exit(status);
    }

    private static int dispatch(Session session, List<Bytes> arguments) {
        if (arguments.isEmpty()) {
            throw new Refusal("no command was given", "Try 'muster run -n 4 hostname', or 'muster --help'.");
        }
        String command = arguments.getFirst().toString();
        List<Bytes> rest = arguments.subList(1, arguments.size());
        return switch (command) {
            case "run" -> RunCommand.run(session.prepared(), rest);
            case "map" -> MapCommand.run(session.prepared(), rest);
            case "info" -> InfoCommand.run(session.prepared(), rest);
            case "doctor" -> DoctorCommand.run(session.prepared(), rest);
            case "dvm" -> DvmCommand.run(session, rest);
            case DvmStarter.HEAD_COMMAND -> DvmHead.run(session.prepared(), rest);
            case "ps" -> PsCommand.run(session, rest);
            case "kill" -> KillCommand.run(session, rest);
            case "checkpoint" -> CheckpointCommand.run(session, rest);
            case "restart" -> RestartCommand.run(session.prepared(), rest);
            case "snapshots" -> SnapshotsCommand.run(session, rest);
            case "sim" -> SimCommand.run(session, rest);
            case "dist" -> DistCommand.run(session, rest);
            case "daemon" -> DaemonCommand.run(session.prepared(), rest);
            case "help" ->
                rest.isEmpty() ? print(USAGE) : dispatch(session, List.of(rest.getFirst(), Bytes.utf8("--help")));
            case "--help", "-help", "-h" -> print(USAGE);
            case "--version", "-version", "-V" -> printVersion(session);
            default ->
                throw new Refusal(
                        "there is no command '" + command + "'",
                        Spelling.suggestion(command, COMMANDS) + "The commands are: " + String.join(", ", COMMANDS)
                                + ".");
        };
    }

    static int printVersion(Session session) {
        return print("muster " + session.product().version() + "\n");
    }

    /** Writes a command's result, and returns its exit status. */
    static int print(String text) {
        try {
            Descriptors.writeFully(StandardStreams.OUTPUT, Bytes.utf8(text));
            return 0;
        } catch (Errno e) {
            if (e.number() == Errno.EPIPE) {
                return 128 + Signals.PIPE;
            }
            throw new Refusal(
                    "cannot write to standard output: " + Errno.describe(e.number()),
                    "Free some room, or send it elsewhere.");
        }
    }

    static String explain(Session session, Throwable problem) {
        Throwable cause = problem;
        while (!(cause instanceof Refusal) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof Refusal refusal) {
            return refusal.getMessage();
        }
        if (cause instanceof Errno errno && errno.number() == Errno.EMFILE) {
            return "Muster ran out of file descriptors\nRaise the limit with ulimit -n.";
        }
        StringWriter trace = new StringWriter();
        if (System.getenv("MUSTER_DEBUG") != null) {
            problem.printStackTrace(new PrintWriter(trace));
            return trace.toString().strip();
        }
        if (session.blame(problem) instanceof Refusal refusal) {
            return refusal.getMessage();
        }
        return "internal error: " + cause
                + "\nThis is a bug in Muster or a plug-in. With MUSTER_DEBUG=1 it shows where.";
    }
}
