package dev.muster.dialect.hydra;

import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;

/** Which CPUs each rank gets. */
final class HydraBinding {
    private static final String BIND_TO = "--bind-to";
    private static final String BINDING = "--bind-to BINDING, and ranks share CPUs once those run out.";
    private static final String MAPPING = "--bind-to :across=PART";
    private static final String MEMORY = "Only firsttouch is taken, which is the kernel's default.";
    private static final String NO_LIBRARY = "Muster reads each node's layout from sysfs.";

    private HydraBinding() {}

    static List<Rule> rules() {
        Rule.Action binding = (use, request) -> request.add(BIND_TO, value(use.text()));
        Rule.Action mapping = HydraBinding::takeMapping;
        Rule.Action memory = HydraBinding::checkMemoryPolicy;
        return List.of(
                Rule.option("-bind-to", "-binding").takes("BINDING").honoured(BINDING, binding),
                Rule.option("-map-by").takes("PART").honoured(MAPPING, mapping),
                Rule.option("-membind").takes("POLICY").honoured(MEMORY, memory),
                Rule.option("-topolib").takes("NAME").accepted(NO_LIBRARY),
                Rule.option("-report-bindings").means("--report-bindings"),
                Rule.option("-gpus-per-proc", "-g", "-gpu-subdevs-per-proc")
                        .takes("N")
                        .refused(
                                "Set CUDA_VISIBLE_DEVICES from MUSTER_LOCAL_RANK in a script that starts the program."),
                Rule.variable("HYDRA_BINDING").takes("BINDING").honoured(BINDING, binding),
                Rule.variable("HYDRA_MAPPING").takes("PART").honoured(MAPPING, mapping),
                Rule.variable("HYDRA_MEMBIND").takes("POLICY").honoured(MEMORY, memory),
                Rule.variable("HYDRA_TOPOLIB").takes("NAME").accepted(NO_LIBRARY),
                Rule.variable("HYDRA_TOPO_DEBUG").asSwitch().means("--report-bindings"));
    }

    /** Returns Muster's value of --bind-to for Hydra's, in which a part always has a count. */
    static String value(String binding) {
        String value = binding.replaceFirst("^numanode", "numa");
        if (value.matches("hwthread|core|numa|socket|package")) {
            value += ":1";
        }
        return value.matches("rr|(hwthread|core|numa|socket|package):[0-9]+") ? value + ":overload-allowed" : value;
    }

    private static void takeMapping(Use use, Request request) {
        // Horovod writes Open MPI's word, which Hydra does not read unless it binds.
        if (use.text().equals("slot")) {
            request.explainNoEffect("Ranks get their CPUs in order.");
            return;
        }
        String[] partAndCount = use.text().split(":", 2);
        String part = partAndCount[0].replace("numanode", "numa").replace("machine", "node");
        request.add(BIND_TO, ":across=" + (partAndCount.length > 1 ? partAndCount[1] + "x" : "") + part);
    }

    private static void checkMemoryPolicy(Use use, Request request) {
        if (!List.of("firsttouch", "none").contains(use.text())) {
            throw new Refusal(
                    "Muster binds no memory", "Start the program with 'numactl --membind' or '--interleave'.");
        }
    }

    /** Hydra binds nothing unless it is asked to. */
    static void complete(Request request) {
        boolean ownOption = request.has("--rankfile")
                || String.join(":", request.values("--map-by")).matches("(?i).*(pe=|rankfile).*");
        if (!ownOption) {
            request.add(BIND_TO, "none");
        }
    }
}
