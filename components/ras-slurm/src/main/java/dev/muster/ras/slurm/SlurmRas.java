package dev.muster.ras.slurm;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.ras.Allocation;
import dev.muster.ras.Host;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import dev.muster.ras.SchedulerJob;
import dev.muster.ras.SlurmComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes the nodes of a Slurm job, in all of its components, each with a slot for each of its tasks. */
@Provides(framework = Ras.FRAMEWORK, name = "slurm", priority = 50, variable = SlurmComponent.VARIABLES)
public final class SlurmRas implements Ras {
    static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String CPUS = "SLURM_JOB_CPUS_PER_NODE";
    private static final String CPUS_PER_TASK = "SLURM_CPUS_PER_TASK";
    private static final String THREADS = "SLURM_THREADS_PER_CORE";
    private static final String STEP_NODES = "SLURM_STEP_NODELIST";

    /** Slurm counts a node's CPUs in 16 bits. */
    private static final int MAX_CPUS = 65_535;

    static final Parameter<Boolean> SIGNAL_STEP = Parameter.flag(
            "ras_slurm_signal_step",
            true,
            "Whether a head whose daemons are in no job step keeps a small one, to hear the signals that Slurm sends to steps.");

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
        // A script under srun often leaves the launch to its first task, so only the second one speaks.
        if (node.environment().text("SLURM_PROCID").equals(Optional.of("1"))) {
            listener.warn("srun has started Muster in several tasks, and each one runs a whole job\n"
                    + "For one job on all the nodes, start 'muster run' without srun.");
        }
        SlurmJob job = new SlurmJob(node, id.get());
        job.start(listener);
        return Optional.of(job);
    }

    @Override
    public List<Host> allocate(Node node, List<NamedHosts> programs) {
        Environment environment = node.environment();
        List<SlurmComponent> components = SlurmComponent.all(environment);
        if (components.isEmpty()) {
            return List.of();
        }
        List<Host> hosts = new ArrayList<>();
        for (SlurmComponent component : components) {
            hosts.addAll(hostsOf(component, environment));
        }
        return hosts;
    }

    private static List<Host> hostsOf(SlurmComponent component, Environment environment) {
        List<String> names = component.nodes();
        String nodes = component.variable(NODES);
        String tasks = component.variable(TASKS);
        String cpus = component.variable(CPUS);
        // Inside a step, the tasks are those of the step's nodes alone.
        boolean tasksCoverJob = environment.text(tasks).isPresent()
                && (component.group().isPresent()
                        || environment.text(STEP_NODES).isEmpty()
                        || environment.text(STEP_NODES).equals(environment.text(NODES)));
        if (!tasksCoverJob && environment.text(cpus).isEmpty()) {
            throw Allocation.damaged("the Slurm allocation", nodes + " comes without " + tasks + " or " + cpus);
        }
        String counted = tasksCoverJob ? tasks : cpus;
        int perTask = cpusPerTask(component.variable(CPUS_PER_TASK), environment);
        List<Integer> counts = counts(counted, environment, names.size(), nodes);
        List<Integer> granted = perTask > 0 && environment.text(cpus).isPresent()
                ? counts(cpus, environment, names.size(), nodes)
                : counts;
        // With one thread of each core in use, a task's CPUs are cores however many the job is charged for.
        boolean cores = environment.text(component.variable(THREADS)).orElse("").equals("1")
                || environment.text("SLURM_HINT").orElse("").contains("nomultithread");
        Allocation allocation = new Allocation(new Host.Origin("the Slurm allocation", "--ntasks of salloc or sbatch"));
        Map<String, Integer> cpusOfHost = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            int count = counts.get(i);
            int slots = tasksCoverJob || perTask == 0 || count == 0 ? count : Math.max(1, count / perTask);
            allocation.add(nodes + " or " + counted, names.get(i), Integer.toString(slots));
            long used = (long) slots * perTask;
            cpusOfHost.put(names.get(i), Math.clamp(cores ? used : Math.max(used, granted.get(i)), 1, MAX_CPUS));
        }
        List<Host> hosts = new ArrayList<>(allocation.hosts());
        if (perTask > 0) {
            hosts.replaceAll(host -> host.withCpus(perTask, cpusOfHost.getOrDefault(host.name(), perTask)));
        }
        return hosts;
    }

    /** Returns 0 if the job was given no count. */
    private static int cpusPerTask(String variable, Environment environment) {
        Optional<String> text = environment.text(variable);
        int count = text.isEmpty() ? 0 : number(text.get());
        if (text.isPresent() && (count < 1 || count > MAX_CPUS)) {
            throw Allocation.damaged(variable, "'" + text.get() + "' is not a number of CPUs");
        }
        return count;
    }

    /** Expands {@code 4(x2),1} to 4, 4 and 1. */
    private static List<Integer> counts(String variable, Environment environment, int nodes, String list) {
        String text = environment.text(variable).orElse("");
        List<Integer> counts = new ArrayList<>(nodes);
        for (String item : text.strip().split(",", -1)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            int repeats = open < 0 ? 1 : number(item.substring(open + 2, item.length() - 1));
            String count = open < 0 ? item : item.substring(0, open);
            if (repeats < 1 || number(count) < 0) {
                throw Allocation.damaged(variable, "'" + text + "' is not a list such as 4(x2),1");
            }
            if (repeats > nodes - counts.size()) {
                throw mismatch(variable, text, nodes, list);
            }
            counts.addAll(Collections.nCopies(repeats, number(count)));
        }
        if (counts.size() < nodes) {
            throw mismatch(variable, text, nodes, list);
        }
        return counts;
    }

    private static Refusal mismatch(String variable, String text, int nodes, String list) {
        return Allocation.damaged(variable, "'" + text + "' does not count the " + nodes + " nodes of " + list);
    }

    private static int number(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
