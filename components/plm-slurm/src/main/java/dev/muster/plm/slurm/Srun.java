package dev.muster.plm.slurm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.HostList;
import dev.muster.core.Node;
import dev.muster.plm.HostVariables;
import dev.muster.plm.SentVariables;
import dev.muster.plm.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/** What srun is given: its options, its variables, and the script that each task runs. */
final class Srun {
    static final String PROGRAM = "srun";
    static final String STARTED = "muster task runs daemon ";
    static final String ENDED = "muster task saw status ";
    static final String SIGNALLED = "muster task got signal ";

    /**
     * Slurm numbers the tasks in an order of its own, so each looks its node up in the first line of its input. The
     * shell waits beside the daemon to tell of Slurm's signals, and outlives it to say how it ended. If that was by a signal
     * it lingers, since Slurm kills what is left of a task, and the daemon's guardian has yet to clean up.
     */
    private static final String TASK =
            """
            set -f
            trap : HUP INT TERM USR1 USR2
            read -r muster_table
            for muster_entry in $muster_table; do
              case $muster_entry in "$SLURMD_NODENAME="*) muster_index=${muster_entry#*=} ;; esac
            done
            echo "STARTED${muster_index:?this node was not asked for}" >&2
            trap muster_heard=1 HUP INT
            for muster_entry in 10 12 15; do trap "muster_heard=1; echo SIGNALLED$muster_entry >&2" $muster_entry; done
            { "$@" "$muster_index" <&3 3<&- >&2 & } 3<&0
            while muster_heard=; wait $!; muster_status=$?; [ "$muster_heard" ] && [ $muster_status -gt 128 ]; do :; done
            echo "ENDED$muster_status" >&2
            [ $muster_status -le 128 ] || sleep 1
            """.replace("STARTED", STARTED).replace("ENDED", ENDED).replace("SIGNALLED", SIGNALLED);

    /** These say how to reach Slurm and its network. Most others would shape the step as if it ran the job's tasks. */
    private static final List<String> KEPT = List.of(
            "SLURM_JOB_",
            "SLURM_CONF",
            "SLURM_CLUSTER",
            "SLURM_WORKING_CLUSTER",
            "SLURM_JWT",
            "SLURM_SACK_",
            "SLURM_NODE_ALIASES",
            "SLURM_NETWORK",
            "SLURM_SPANK_");

    private Srun() {}

    /** Whether the job counts its GPUs otherwise than by the node, and the user has not said which the step is to have. */
    static boolean needsGres(Node node) {
        Environment variables = node.environment();
        for (String name : variables.names()) {
            if (!name.startsWith("SLURM_") || !(name.contains("GPU") || name.contains("TRES"))) {
                continue;
            }
            if (name.matches("SLURM_(GPUS|GPUS_PER_TASK|GPUS_PER_SOCKET|NTASKS_PER_GPU)(_HET_GROUP_[0-9]+)?")
                    || (name.startsWith("SLURM_TRES_PER_TASK")
                            && variables.text(name).orElse("").contains("gpu"))) {
                return !node.get(SlurmPlm.ARGUMENTS).matches("(.*\\s)?(--gres[=\\s]|--gpus|--tres-per-task|-G).*");
            }
        }
        return false;
    }

    /**
     * One task on each node. With no count of CPUs and no binding, it gets all that the job has there.
     *
     * @param gres the options of {@link StepGres} for these nodes
     */
    static List<String> options(Node node, OptionalInt group, List<String> gres, List<Target> targets) {
        List<String> hosts = new ArrayList<>();
        for (Target target : targets) {
            hosts.add(target.host());
        }
        List<String> words = new ArrayList<>(List.of(
                PROGRAM,
                "--nodelist=" + nodeList(hosts),
                "--nodes=" + hosts.size(),
                "--ntasks=" + hosts.size(),
                "--ntasks-per-node=1",
                "--overlap",
                "--cpu-bind=none",
                "--mpi=none",
                "--kill-on-bad-exit=0",
                "--no-kill",
                "--wait=0",
                "--input=all",
                "--label",
                "--export=ALL",
                "--chdir=/",
                "--job-name=muster"));
        group.ifPresent(number -> words.add("--het-group=" + number));
        words.addAll(gres);
        StringTokenizer more = new StringTokenizer(node.get(SlurmPlm.ARGUMENTS));
        while (more.hasMoreTokens()) {
            words.add(more.nextToken());
        }
        return words;
    }

    /** Older versions of Slurm take no text after a range, as in n[1-2]-ib. */
    private static String nodeList(List<String> hosts) {
        String compressed = HostList.of(hosts).toString();
        return (compressed + ",").replace("],", "").contains("]") ? String.join(",", hosts) : compressed;
    }

    static List<String> command(List<String> options, List<String> daemon) {
        List<String> words = new ArrayList<>(options);
        words.addAll(List.of("/bin/sh", "-c", TASK, "sh"));
        words.addAll(daemon);
        return words;
    }

    /** The line in which each task finds its daemon's index. */
    static Bytes table(List<Target> targets) {
        StringJoiner line = new StringJoiner(" ", "", "\n");
        for (Target target : targets) {
            line.add(target.host() + "=" + target.index());
        }
        return Bytes.utf8(line.toString());
    }

    /** TMPDIR stays, since Slurm makes that folder on each node or else names another. */
    static Environment environment(Node node) {
        return SentVariables.withChecksums(
                node.environment().removeIf(name -> shapesTheStep(name) || HostVariables.GPU_LISTS.contains(name)));
    }

    private static boolean shapesTheStep(String name) {
        for (String prefix : KEPT) {
            if (name.startsWith(prefix)) {
                return false;
            }
        }
        return name.startsWith("SLURM_") || name.startsWith("SRUN_");
    }
}
