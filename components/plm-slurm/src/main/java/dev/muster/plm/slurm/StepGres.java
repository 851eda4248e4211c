package dev.muster.plm.slurm;

import dev.muster.core.HostList;
import dev.muster.core.Node;
import dev.muster.services.Services;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a step must ask for to get all the devices that the job has on a node. Otherwise it repeats the job's request, so that under
 * {@code --gpus-per-task=1} its one task on each node gets one GPU for all ranks. Nodes for which this is equal can share a step.
 *
 * @param options those of srun
 * @param onlyNode the node, if the options hold only for a step of that one; else ""
 */
record StepGres(List<String> options, String onlyNode) {
    static final StepGres AS_THE_JOB = new StepGres(List.of(), "");

    private static final String GPU = "gpu";
    private static final String NODES = "(?m)^ +Nodes=(\\S+) CPU_IDs=\\S+ Mem=\\S+ GRES=(\\S*)$";
    private static final String DEVICES = "(?:^|,)([^,():]+)(?::[^,():]+)?:([1-9][0-9]{0,5})\\(IDX:";

    /** Calls back on the loop with the nodes that have GPUs. Returns what ends the asking. */
    static Runnable ask(Node node, Consumer<String> warn, Consumer<Map<String, StepGres>> done) {
        String id = node.environment().text("SLURM_JOB_ID").orElseThrow();
        // Through env, so that a program which is missing is one that fails.
        List<String> command = List.of("/usr/bin/env", "scontrol", "--details", "show", "job", id);
        return Services.of(node).tools().ask(command, Duration.ofSeconds(20), printed -> {
            Map<String, StepGres> byNode = parse(printed.toLatin1(), id);
            if (byNode.isEmpty()) {
                warn.accept("muster: 'scontrol --details show job " + id
                        + "' names no GPUs, so the ranks may get fewer than the job has.");
                warn.accept("muster: Give a node's count with --mca " + SlurmPlm.ARGUMENTS.name() + " --gres=gpu:N.");
            }
            done.accept(byNode);
        });
    }

    /** For one task of an array, Slurm may list all. A node in two components of a heterogeneous job has its daemon in the first. */
    static Map<String, StepGres> parse(String printed, String id) {
        Map<String, StepGres> byNode = new HashMap<>();
        for (String job : printed.split("(?m)^(?=JobId=)", -1)) {
            if (job.matches("(?s)(JobId=\\d+ Het)?JobId=" + Pattern.quote(id) + " .*")) {
                Map<String, Map<String, Integer>> counts = countsByNode(job);
                boolean alike = Set.copyOf(counts.values()).size() == 1;
                counts.forEach((name, own) -> byNode.putIfAbsent(name, of(name, own, alike)));
            }
        }
        byNode.values().removeIf(AS_THE_JOB::equals);
        return byNode;
    }

    /** Types are left out, since a step cannot name one that its job has not asked for. */
    private static Map<String, Map<String, Integer>> countsByNode(String job) {
        Map<String, Map<String, Integer>> byNode = new HashMap<>();
        for (MatchResult line : all(NODES, job)) {
            Map<String, Integer> counts = new TreeMap<>();
            for (MatchResult devices : all(DEVICES, line.group(2))) {
                counts.merge(devices.group(1), Integer.parseInt(devices.group(2)), Integer::sum);
            }
            HostList.parse(line.group(1)).names().forEach(name -> byNode.put(name, counts));
        }
        return byNode;
    }

    private static List<MatchResult> all(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }

    /** Slurm refuses a count for each node that any node of the job lacks. It takes a total, and deals that out rightly on one node. */
    private static StepGres of(String node, Map<String, Integer> counts, boolean nodesAreAlike) {
        if (!counts.containsKey(GPU)) {
            return AS_THE_JOB;
        }
        List<String> options = new ArrayList<>();
        StringJoiner perNode = new StringJoiner(",");
        counts.forEach((name, count) -> {
            if (nodesAreAlike || !name.equals(GPU)) {
                perNode.add(name + ":" + count);
            } else {
                options.add("--gpus=" + count);
            }
        });
        if (perNode.length() > 0) {
            options.add("--gres=" + perNode);
        }
        return new StepGres(options, nodesAreAlike ? "" : node);
    }
}
