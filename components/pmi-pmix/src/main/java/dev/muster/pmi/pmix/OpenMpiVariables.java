package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.server.JobDescription;
import dev.muster.pmi.pmix.server.PmixFolders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The variables that Open MPI's own launcher gives to a rank, for the library, for its fabrics and for scripts. */
final class OpenMpiVariables {
    /** A longer value is left out, so that a command which fits the kernel's limits still does. */
    static final int MAX_VALUE_BYTES = 16 << 10;

    private static final List<String> LAUNCHERS =
            List.of("mpirun", "mpiexec", "mpirun.openmpi", "mpiexec.openmpi", "orterun", "oshrun");

    /** What a program's ranks have in common. One that {@code launches} others has a launcher in its command. */
    private record Program(Environment variables, List<String> tooLong, boolean launches) {}

    private final PmiHost host;
    private final PmixFolders folders;
    private final int localSize;
    private String fabricKey = "";
    private String fabricKeyInHalves = "";
    private final Map<Integer, Program> programs = new HashMap<>();

    OpenMpiVariables(PmiHost host, PmixFolders folders, int localSize) {
        this.host = host;
        this.folders = folders;
        this.localSize = localSize;
    }

    void prepare(int rank, Environment environment) {
        int number = host.namespace().programOf(rank);
        Program program = programs.get(number);
        if (program == null) {
            program = describe(number);
            programs.put(number, program);
        }
        if (!program.tooLong.isEmpty()) {
            // What is there describes an enclosing job.
            environment.removeIf(program.tooLong::contains);
        }
        Bytes preloaded = environment.bytes("MUSTER_PRELOAD_DIR");
        environment
                .setAll(program.variables)
                .set(
                        "OMPI_FILE_LOCATION",
                        preloaded != null
                                ? preloaded
                                : Bytes.utf8(PmixFolders.ofRank(folders.session(), rank)
                                        .toString()));
        // With these Open MPI 4's mpirun refuses to start, and the ranks of any other launcher lack a folder.
        if (!program.launches) {
            folders.prepare(environment);
            if (host.namespace().universeSize() > 0) {
                environment.setIfAbsent(
                        "OMPI_UNIVERSE_SIZE", Integer.toString(host.namespace().universeSize()));
            }
        }
        setFabricVariables(environment);
        if (host.oversubscribed()) {
            environment.setIfAbsent(MpiConventions.YIELD_WHEN_IDLE, "1");
        }
    }

    private void setFabricVariables(Environment environment) {
        if (fabricKey.isEmpty()) {
            fabricKey = HexFormat.of().formatHex(host.details().fabricKey().toArray());
            int half = fabricKey.length() / 2;
            fabricKeyInHalves = fabricKey.substring(0, half) + "-" + fabricKey.substring(half);
        }
        if (!fabricKey.isEmpty()) {
            environment
                    .setIfAbsent("OMPI_MCA_orte_precondition_transports", fabricKeyInHalves)
                    .setIfAbsent("FI_OPX_UUID", fabricKey);
        }
        // The libraries of PSM and PSM2 otherwise take over the handlers of fatal signals when they are loaded.
        environment.setIfAbsent("IPATH_NO_BACKTRACE", "1").setIfAbsent("HFI_NO_BACKTRACE", "1");
    }

    private Program describe(int number) {
        Namespace job = host.namespace();
        LaunchDetails details = host.details();
        List<Bytes> command = details.command(number);
        String processor = System.getProperty("os.arch");
        Program program = new Program(
                new Environment()
                        .set("OMPI_WORLD_SIZE", job.size())
                        .set("OMPI_WORLD_LOCAL_SIZE", localSize)
                        .set("OMPI_NUM_APP_CTX", job.programSizes().size())
                        .set("OMPI_MCA_num_procs", job.size())
                        .set("OMPI_MCA_num_restarts", details.epoch())
                        .set("OMPI_MCA_cpu_type", processor.equals("amd64") ? "x86_64" : processor),
                new ArrayList<>(),
                namesALauncher(command));
        if (job.programSizes().size() < MAX_VALUE_BYTES / 2) {
            offer(program, "OMPI_APP_CTX_NUM_PROCS", Bytes.utf8(JobDescription.programSizes(job)));
            offer(program, "OMPI_FIRST_RANKS", Bytes.utf8(JobDescription.firstRanks(job)));
        } else {
            program.tooLong.addAll(List.of("OMPI_APP_CTX_NUM_PROCS", "OMPI_FIRST_RANKS"));
        }
        if (!command.isEmpty()) {
            offer(program, "OMPI_COMMAND", command.getFirst());
            offer(program, "OMPI_ARGV", JobDescription.spaced(command.subList(1, command.size())));
            offer(program, "OMPI_MCA_initial_wdir", details.directory(number));
        }
        return program;
    }

    private static void offer(Program program, String name, Bytes value) {
        if (value.length() > MAX_VALUE_BYTES) {
            program.tooLong.add(name);
        } else {
            program.variables.set(name, value);
        }
    }

    /** Finds one behind a wrapper and in a shell's {@code -c} too, but not in the name of a folder or of another file. */
    private static boolean namesALauncher(List<Bytes> command) {
        for (Bytes argument : command) {
            String text = " " + argument.toLatin1() + " ";
            for (String name : LAUNCHERS) {
                for (int at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
                    if (" /;&|(`\t\n".indexOf(text.charAt(at - 1)) >= 0
                            && " \t".indexOf(text.charAt(at + name.length())) >= 0) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
