package dev.muster.plm.slurm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.HostList;
import dev.muster.core.Node;
import dev.muster.plm.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/** What srun is given: its options, its variables, and the script that each task runs. */
final class Srun {
    static final String PROGRAM = "srun";
    static final String STARTED = "muster task runs daemon ";
    static final String ENDED = "muster task saw status ";

    /**
     * Slurm numbers the tasks in an order of its own, so each looks its node up in the first line of its input. The
     * shell outlives the daemon to say how it ended. If that was by a signal it lingers, since Slurm kills what is left
     * of a task, and the daemon's guardian has yet to clean up.
     */
    private static final String TASK = """
            set -f
            trap : HUP INT TERM USR1 USR2
            read -r table
            for entry in $table; do
              case $entry in "$SLURMD_NODENAME="*) index=${entry#*=} ;; esac
            done
            echo "STARTED${index:?this node was not asked for}" >&2
            "$@" "$index" >&2
            status=$?
            echo "ENDED$status" >&2
            [ $status -le 128 ] || sleep 1
            """.replace("STARTED", STARTED).replace("ENDED", ENDED);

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

    /** One task on each node. With no count of CPUs and no binding, it gets all that the job has there. */
    static List<String> options(Node node, List<Target> targets) {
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

    static Environment environment(Node node) {
        return node.environment().removeIf(Srun::shapesTheStep);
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
