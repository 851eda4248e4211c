package dev.muster.ras;

import dev.muster.core.Environment;
import java.util.List;
import java.util.Optional;

/** A scheduler, known by the variables that it sets in its jobs and in no other shell. */
public final class Scheduler {
    private static final List<Scheduler> KNOWN = List.of(
            new Scheduler(
                    "Slurm", "slurm", "", "", "SLURM_JOB_ID", "SLURM_JOBID", "SLURM_JOB_NODELIST", "SLURM_HET_SIZE"),
            new Scheduler("PBS", "pbs", "", "", "PBS_JOBID", "PBS_NODEFILE"),
            new Scheduler("LSF", "lsf", "LSB_DJOB_HOSTFILE", "", "LSB_JOBID", "LSB_MCPU_HOSTS"),
            new Scheduler("Grid Engine", "sge", "", "NHOSTS", "PE_HOSTFILE", "SGE_JOB_SPOOL_DIR", "JOB_ID"),
            new Scheduler("Flux", "", "", "FLUX_JOB_NNODES", "FLUX_JOB_ID", "FLUX_ENCLOSING_ID", "FLUX_URI"),
            new Scheduler("Cobalt", "", "COBALT_NODEFILE", "", "COBALT_JOBID"),
            new Scheduler("OAR", "", "OAR_NODEFILE", "", "OAR_JOB_ID", "OAR_JOBID"),
            new Scheduler("LoadLeveler", "", "LOADL_HOSTFILE", "", "LOADL_STEP_ID"),
            new Scheduler("Fujitsu TCS", "", "PJM_O_NODEINF", "PJM_NODE", "PJM_JOBID"),
            new Scheduler("HTCondor", "", "", "_CONDOR_NPROCS", "_CONDOR_NPROCS"));

    private final String name;
    private final String component;
    private final String hostfile;
    private final String nodeCount;
    private final List<String> marks;

    private Scheduler(String name, String component, String hostfile, String nodeCount, String... marks) {
        this.name = name;
        this.component = component;
        this.hostfile = hostfile;
        this.nodeCount = nodeCount;
        this.marks = List.of(marks);
    }

    /** Returns the scheduler in whose job a process with these variables runs. */
    public static Optional<Scheduler> of(Environment variables) {
        for (Scheduler scheduler : KNOWN) {
            if (scheduler.mark(variables).isPresent()) {
                return Optional.of(scheduler);
            }
        }
        return Optional.empty();
    }

    /** Returns the name of the variable that shows the job. */
    public Optional<String> mark(Environment variables) {
        for (String mark : marks) {
            Optional<String> value = variables.text(mark);
            if (value.isPresent() && showsAJob(mark, value.get(), variables)) {
                return Optional.of(mark);
            }
        }
        return Optional.empty();
    }

    /** Many programs set a JOB_ID, and a login may name the socket of Flux's system instance, which has no number. */
    private static boolean showsAJob(String mark, String value, Environment variables) {
        return switch (mark) {
            case "JOB_ID" ->
                variables.text("NSLOTS").isPresent() || variables.text("NHOSTS").isPresent();
            case "FLUX_URI" -> value.matches("local:.*/local-[0-9]+");
            default -> true;
        };
    }

    /** Whether the job is known to have no other host than the one that runs its script, as a serial one of Grid Engine. */
    public boolean grantsOnlyThisMachine(Environment variables) {
        boolean serial = component.equals("sge") && variables.text("PE").isEmpty();
        return variables.text(nodeCount).orElse(serial ? "1" : "").equals("1");
    }

    /** As its users write it. */
    public String name() {
        return name;
    }

    /** The name of the ras component that reads its allocations; empty if there is none. */
    public String component() {
        return component;
    }

    /** The variable in which it names a file that {@code --hostfile} can read; empty if there is none. */
    public String hostfileVariable() {
        return hostfile;
    }
}
