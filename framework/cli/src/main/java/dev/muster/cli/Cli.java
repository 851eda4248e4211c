package dev.muster.cli;

import dev.muster.cli.checkpoint.CheckpointCommand;
import dev.muster.cli.daemon.DaemonCommand;
import dev.muster.cli.dist.DistCommand;
import dev.muster.cli.doctor.DoctorCommand;
import dev.muster.cli.dvm.DvmCommand;
import dev.muster.cli.info.InfoCommand;
import dev.muster.cli.kill.KillCommand;
import dev.muster.cli.map.MapCommand;
import dev.muster.cli.options.HelpShown;
import dev.muster.cli.ps.PsCommand;
import dev.muster.cli.restart.RestartCommand;
import dev.muster.cli.run.RunCommand;
import dev.muster.cli.sim.SimCommand;
import dev.muster.cli.snapshots.SnapshotsCommand;
import dev.muster.cli.stacks.StacksCommand;
import dev.muster.cli.text.Printer;
import dev.muster.cli.top.TopCommand;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.mca.Spelling;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.ThisProcess;
import dev.muster.runtime.head.Head;
import dev.muster.server.dvm.DvmStarter;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.Product;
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
              top         Watch a job's nodes and ranks, live
              stacks      Show where a job's ranks are, as one tree of their stacks
              kill        End a job
              checkpoint  Have a job save a snapshot
              snapshots   List and check the snapshots in a folder
              restart     Run a job again from a snapshot
              sim         Simulate a launch on many nodes, or jobs under faults
              dist        Build a site's own distribution

            'muster COMMAND --help' says more, and 'muster --version' gives the version.
            The manual is in the installation's share/doc/muster. Start with guides/tutorial.md.
            """;

    private static final List<String> COMMANDS = List.of(
            "run",
            "map",
            "info",
            "doctor",
            "dvm",
            "ps",
            "top",
            "stacks",
            "kill",
            "checkpoint",
            "snapshots",
            "restart",
            "sim",
            "dist");

    private Cli() {}

    /**
     * Never returns.
     *
     * @param argumentCount how many there are; they are read as bytes from the process's command line
     */
    public static void main(Product product, int argumentCount) {
        Invocation invocation = new Invocation(product);
        int status;
        try {
            status = dispatch(invocation, ThisProcess.arguments(argumentCount));
        } catch (HelpShown e) {
            status = e.status();
        } catch (RuntimeException | Error e) {
            System.err.print(StandardStreams.prefixed(invocation.explain(e)));
            status = Refusal.EXIT_STATUS;
        }
        invocation.close();
        ThisProcess.exit(status);
    }

    private static int dispatch(Invocation invocation, List<Bytes> arguments) {
        if (arguments.isEmpty()) {
            throw new Refusal("no command was given", "Try 'muster run -n 4 hostname', or 'muster --help'.");
        }
        String command = arguments.getFirst().toString();
        List<Bytes> rest = arguments.subList(1, arguments.size());
        return switch (command) {
            case "run" -> RunCommand.run(invocation.prepared(Head::prepareMessages), rest);
            case "map" -> MapCommand.run(invocation.prepared(), rest);
            case "info" -> InfoCommand.run(invocation.prepared(), rest);
            case "doctor" -> DoctorCommand.run(invocation.prepared(), rest);
            case "dvm" -> DvmCommand.run(invocation, rest);
            case DvmStarter.HEAD_COMMAND -> DvmCommand.runHead(invocation.prepared(), rest);
            case "ps" -> PsCommand.run(invocation, rest);
            case "top" -> TopCommand.run(invocation, rest);
            case "stacks" -> StacksCommand.run(invocation, rest);
            case "kill" -> KillCommand.run(invocation, rest);
            case "checkpoint" -> CheckpointCommand.run(invocation, rest);
            case "restart" -> RestartCommand.run(invocation.prepared(), rest);
            case "snapshots" -> SnapshotsCommand.run(invocation, rest);
            case "sim" -> SimCommand.run(invocation, rest);
            case "dist" -> DistCommand.run(invocation, rest);
            case "daemon" -> DaemonCommand.run(invocation.prepared(), rest);
            case "help" ->
                rest.isEmpty()
                        ? Printer.print(USAGE)
                        : dispatch(invocation, List.of(rest.getFirst(), Bytes.utf8("--help")));
            case "--help", "-help", "-h" -> Printer.print(USAGE);
            case "--version", "-version", "-V" -> Printer.printVersion(invocation);
            default ->
                throw new Refusal(
                        "there is no command '" + command + "'",
                        Spelling.suggestion(command, COMMANDS) + "The commands are: " + String.join(", ", COMMANDS)
                                + ".");
        };
    }
}
