package dev.muster.dialect.torchrun;

import static dev.muster.dialect.torchrun.TorchrunOption.MAX_RESTARTS;
import static dev.muster.dialect.torchrun.TorchrunOption.NNODES;
import static dev.muster.dialect.torchrun.TorchrunOption.NPROC_PER_NODE;
import static dev.muster.dialect.torchrun.TorchrunOption.NUMA_BINDING;
import static dev.muster.dialect.torchrun.TorchrunOption.STANDALONE;
import static dev.muster.dialect.torchrun.TorchrunOption.VIRTUAL_LOCAL_RANK;

import dev.muster.core.Refusal;
import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** On how many nodes the workers run, how many each gets, and with which CPUs and GPUs. */
final class TorchrunNodes {
    private static final String GPUS = "--gpus-per-rank";

    private TorchrunNodes() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(NNODES.honouredAs("--nnodes MIN[:MAX]"));
        rules.addAll(STANDALONE.honouredAs("--nnodes 1"));
        rules.addAll(NPROC_PER_NODE.honouredAs(
                "--ppn N; for cpu --map-by cycle=hwthread, and for gpu and xpu --gpus-per-rank 1:peers-visible"));
        rules.addAll(MAX_RESTARTS.honouredAs("--max-restarts K"));
        rules.addAll(
                NUMA_BINDING.honouredAs("--gpus-per-rank 1:peers-visible, with --bind-to numa, socket or l3cache"));
        rules.addAll(VIRTUAL_LOCAL_RANK.honouredAs("--gpus-per-rank 1"));
        return rules;
    }

    /** Returns the fewest and the most nodes, or refuses. */
    private static int[] range(Request request) {
        String text = NNODES.text(request, "1").strip();
        if (text.matches("[0-9]{1,7}(:[0-9]{1,7})?")) {
            String[] ends = text.split(":", -1);
            int[] range = {Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])};
            if (range[0] > 0 && range[0] <= range[1]) {
                return range;
            }
        }
        throw NNODES.badValue(
                request, "Give a number of nodes from 1 up, or a range with the lower first, such as 2:4.");
    }

    /** Hosts that are named with Muster's options are all meant, unless their number is given. */
    private static boolean takesAllNamedHosts(Request request) {
        return !NNODES.isIn(request) && !STANDALONE.isIn(request) && HostOptions.namesHosts(request);
    }

    private static boolean mayNameSeveralHosts(Request request) {
        return request.has("--hostfile")
                || String.join(",", request.values("--host")).matches("(?s).*[,\\[].*");
    }

    /** Returns the number of workers on each node, unless the hosts or Muster's options decide it. */
    static OptionalInt workersPerNode(Request request) {
        String count = NPROC_PER_NODE.text(request, "").strip();
        return count.matches("[0-9]{1,7}") ? OptionalInt.of(Integer.parseInt(count)) : OptionalInt.empty();
    }

    static boolean mayHaveSeveral(Request request) {
        return range(request)[1] > 1 || takesAllNamedHosts(request);
    }

    static void complete(Request request) {
        int[] range = range(request);
        if (STANDALONE.isIn(request) && range[0] > 1) {
            throw new Refusal(
                    "--standalone is for one node, and --nnodes asks for " + range[0],
                    "Drop --standalone. This command starts all nodes.");
        }
        if (STANDALONE.isIn(request) && !NNODES.isIn(request) && mayNameSeveralHosts(request)) {
            throw new Refusal(
                    "--standalone is for one node, and a list of hosts is given",
                    "Drop --standalone to use them all, or add --nnodes 1 to use one.");
        }
        if (STANDALONE.isIn(request)) {
            STANDALONE.source(request).add("--nnodes", "1");
        } else if (!takesAllNamedHosts(request)) {
            NNODES.source(request).add("--nnodes", NNODES.text(request, "1").strip());
        }
        if ((STANDALONE.isIn(request) || range[1] == 1) && !HostOptions.namesHosts(request) && !request.has("--dvm")) {
            request.add("--mca", "rmaps_base_local_first", "true");
        }
        restarts(request, range[0] < range[1] && !STANDALONE.isIn(request));
        workers(request);
    }

    private static void restarts(Request request, boolean elastic) {
        String count = MAX_RESTARTS.text(request, "0").strip();
        if (!count.matches("[0-9]{1,6}")) {
            throw MAX_RESTARTS.badValue(request, "Give a number from 0 to 999999.");
        }
        MAX_RESTARTS.source(request).add("--max-restarts", count);
        if (elastic && !MAX_RESTARTS.isIn(request)) {
            request.warn(
                    "the loss of a node will end the job, since going on takes a restart and --max-restarts is not given");
        }
    }

    private static void workers(Request request) {
        if (request.has("-n") && workersPerNode(request).isPresent()) {
            throw new Refusal(
                    "-n (or --np) counts the workers of the whole job, and --nproc-per-node those of each node",
                    "Keep one of the two, and give the number of nodes with --nnodes.");
        }
        boolean placedByUser = request.has("--map-by") || request.has("--cpu-set") || request.has(GPUS);
        String count = NPROC_PER_NODE.text(request, "1").strip();
        if (count.equals("auto")) {
            count = hasGpu(request) || request.has(GPUS) ? "gpu" : "cpu";
            if (count.equals("cpu") && (HostOptions.namesHosts(request) || HostOptions.hasAllocation(request))) {
                request.warn(
                        "--nproc-per-node auto counts CPUs, since this machine has no GPU; give gpu if the job's hosts have some");
            }
        }
        boolean perGpu = Set.of("gpu", "xpu").contains(count);
        if (count.equals("cpu")) {
            NPROC_PER_NODE.source(request).add("--map-by", "cycle=hwthread");
        } else if (!perGpu && !count.matches("0*[1-9][0-9]{0,6}")) {
            throw NPROC_PER_NODE.badValue(request, "Give a number from 1 up, or one of cpu, gpu, xpu and auto.");
        } else if (!perGpu && (NPROC_PER_NODE.isIn(request) || !request.has(GPUS))) {
            NPROC_PER_NODE.source(request).add("--ppn", count);
        }
        // An allocation for torchrun has one task on each node, and so one slot.
        if (perGpu
                && !request.has("--dvm")
                && request.parameter("rmaps_base_oversubscribe").isEmpty()) {
            request.add("--oversubscribe");
        }
        if (!count.matches("0*1") && request.passed("OMP_NUM_THREADS").isEmpty()) {
            request.add("-x", "OMP_NUM_THREADS=1");
        }

        if (VIRTUAL_LOCAL_RANK.isIn(request)) {
            addGpus(VIRTUAL_LOCAL_RANK.source(request), "1");
        } else if (perGpu || NUMA_BINDING.isIn(request)) {
            addGpus((perGpu ? NPROC_PER_NODE : NUMA_BINDING).source(request), "1:peers-visible");
        }
        if (NUMA_BINDING.isIn(request)) {
            bind(request);
        } else if (!placedByUser) {
            request.add("--bind-to", "none");
        }
    }

    private static void addGpus(Request source, String value) {
        if (!source.has(GPUS)) {
            source.add(GPUS, value);
        }
    }

    private static void bind(Request request) {
        Request source = NUMA_BINDING.source(request);
        switch (NUMA_BINDING.text(request, "")) {
            case "node" -> source.add("--bind-to", "numa");
            case "socket" -> source.add("--bind-to", "socket");
            case "core-complex" -> source.add("--bind-to", "l3cache");
            // The ranks share out the CPUs near their GPUs unless they are told otherwise.
            case "exclusive" -> {}
            default -> throw NUMA_BINDING.badValue(request, "Give one of node, socket, exclusive and core-complex.");
        }
    }

    /** Asks for the devices of NVIDIA's and AMD's drivers, since the translation knows nothing of the job's hosts. */
    private static boolean hasGpu(Request request) {
        boolean hidden = Set.of("", "-1")
                .contains(request.environment().text("CUDA_VISIBLE_DEVICES").orElse("0"));
        return !hidden && (new File("/dev/nvidiactl").exists() || new File("/dev/kfd").exists());
    }
}
