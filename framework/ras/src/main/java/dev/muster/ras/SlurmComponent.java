package dev.muster.ras;

import dev.muster.core.Environment;
import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** One component of a heterogeneous Slurm job, or the whole of any other, as its variables describe it. */
public final class SlurmComponent {
    /** Either is set in an allocation. Under salloc, a heterogeneous job has only the second. */
    public static final String VARIABLES = "SLURM_JOB_NODELIST|SLURM_JOB_NODELIST_HET_GROUP_0";

    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String ID = "SLURM_JOB_ID";
    private static final String SIZE = "SLURM_HET_SIZE";
    private static final String GROUP = "_HET_GROUP_";

    private final OptionalInt group;
    private final List<String> nodes;

    private SlurmComponent(Environment variables, OptionalInt group) {
        this.group = group;
        String name = variable(NODES);
        String list = variables.text(name).orElseThrow(() -> Allocation.damaged(name, "it is not set"));
        try {
            nodes = HostList.parse(list).names();
        } catch (Refusal e) {
            throw Allocation.damaged(name, e);
        }
    }

    /** Returns the job's components in order, and none outside a job. Or refuses. */
    public static List<SlurmComponent> all(Environment variables) {
        if (!isHeterogeneous(variables)) {
            return variables.text(NODES).isEmpty()
                    ? List.of()
                    : List.of(new SlurmComponent(variables, OptionalInt.empty()));
        }
        String size = variables.text(SIZE).orElse("");
        if (!size.matches("[1-9][0-9]{0,3}")) {
            throw Allocation.damaged(SIZE, "'" + size + "' is not a number of components");
        }
        List<SlurmComponent> components = new ArrayList<>();
        for (int group = 0; group < Integer.parseInt(size); group++) {
            components.add(new SlurmComponent(variables, OptionalInt.of(group)));
        }
        return components;
    }

    /**
     * A job that was submitted from a heterogeneous one inherits its variables, and a heterogeneous step of an ordinary job
     * sets them too. The job ids tell these apart.
     */
    private static boolean isHeterogeneous(Environment variables) {
        if (variables.text(NODES + GROUP + 0).isEmpty()) {
            return false;
        }
        Set<String> ids = new HashSet<>();
        for (int group = 0; variables.text(ID + GROUP + group).isPresent(); group++) {
            ids.add(variables.text(ID + GROUP + group).orElseThrow());
        }
        return variables.text(NODES).isEmpty()
                || (ids.size() > 1 && ids.contains(variables.text(ID).orElse("")));
    }

    /** The value of srun's {@code --het-group}; empty if the job is not heterogeneous. */
    public OptionalInt group() {
        return group;
    }

    public List<String> nodes() {
        return nodes;
    }

    /** Returns the name that a variable of an ordinary job has for this component. */
    public String variable(String usualName) {
        return group.isPresent() ? usualName + GROUP + group.getAsInt() : usualName;
    }
}
