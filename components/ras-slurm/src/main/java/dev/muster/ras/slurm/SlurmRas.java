package dev.muster.ras.slurm;

import dev.muster.core.Environment;
import dev.muster.core.HostList;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.ras.Allocation;
import dev.muster.ras.Host;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import dev.muster.ras.SchedulerJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Takes the nodes of a Slurm job, each with a slot for each of its tasks. */
@Provides(framework = Ras.FRAMEWORK, name = "slurm", priority = 50, variable = SlurmRas.NODES)
public final class SlurmRas implements Ras {
    static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String CPUS = "SLURM_JOB_CPUS_PER_NODE";

    static final Parameter<Boolean> SIGNAL_STEP = Parameter.flag(
            "ras_slurm_signal_step",
            true,
            "Whether the head keeps a small job step, to hear the signals that Slurm sends to steps.");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(SIGNAL_STEP);
    }

    @Override
    public Optional<SchedulerJob> follow(Node node, SchedulerJob.Listener listener) {
        Optional<String> id = node.environment().text("SLURM_JOB_ID").filter(text -> text.matches("[0-9]+"));
        // Slurm always names its cluster. A list of nodes that was set by hand has no controller to ask.
        if (id.isEmpty() || node.environment().text("SLURM_CLUSTER_NAME").isEmpty()) {
            return Optional.empty();
        }
        SlurmJob job = new SlurmJob(node, id.get());
        job.start(listener);
        return Optional.of(job);
    }

    @Override
    public List<Host> allocate(Node node, List<NamedHosts> programs) {
        Environment environment = node.environment();
        String list = environment.text(NODES).orElse("");
        if (list.isEmpty()) {
            return List.of();
        }
        List<String> names = names(list);
        // Inside a step, the tasks are those of the step's nodes alone.
        boolean tasksCoverJob = environment.text(TASKS).isPresent()
                && environment.text("SLURM_STEP_NODELIST").orElse(list).equals(list);
        String variable = tasksCoverJob ? TASKS : CPUS;
        Optional<String> text = environment.text(variable);
        if (text.isEmpty()) {
            throw Allocation.damaged("the Slurm allocation", NODES + " comes without " + TASKS + " or " + CPUS);
        }
        List<String> counts = counts(variable, text.get(), names.size());
        Allocation allocation = new Allocation(new Host.Origin("the Slurm allocation", "--ntasks of salloc or sbatch"));
        for (int i = 0; i < names.size(); i++) {
            allocation.add(NODES + " or " + variable, names.get(i), counts.get(i));
        }
        return allocation.hosts();
    }

    private static List<String> names(String list) {
        try {
            return HostList.parse(list).names();
        } catch (Refusal e) {
            throw Allocation.damaged(NODES, e);
        }
    }

    /** Expands {@code 4(x2),1} to 4, 4 and 1. */
    private static List<String> counts(String variable, String text, int nodes) {
        List<String> counts = new ArrayList<>(nodes);
        for (String item : text.strip().split(",", -1)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            int repeats = open < 0 ? 1 : number(item.substring(open + 2, item.length() - 1));
            String count = open < 0 ? item : item.substring(0, open);
            if (repeats < 1 || number(count) < 0) {
                throw Allocation.damaged(variable, "'" + text + "' is not a list such as 4(x2),1");
            }
            if (repeats > nodes - counts.size()) {
                throw mismatch(variable, text, nodes);
            }
            counts.addAll(Collections.nCopies(repeats, count));
        }
        if (counts.size() < nodes) {
            throw mismatch(variable, text, nodes);
        }
        return counts;
    }

    private static Refusal mismatch(String variable, String text, int nodes) {
        return Allocation.damaged(variable, "'" + text + "' does not count the " + nodes + " nodes of " + NODES);
    }

    private static int number(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
