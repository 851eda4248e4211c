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
    private static final String MEMORY =
            "--bind-memory strict for bind, interleaved for interleave, and none for firsttouch.";
    private static final String PARTS = "hwthread|core|l[123]cache|numa|socket|package";
    private static final String DEVICES = "pci:[0-9a-fA-F:.]+|(gpu|ib|hfi|hsn|en|eth)[^:]*";
    private static final String NO_LIBRARY = "Muster reads each node's layout from sysfs.";

    private static final String GPUS =
            "--gpus-per-rank N, which also binds each rank near its GPUs. AUTO chooses none.";

    private HydraBinding() {}

    static List<Rule> rules() {
        Rule.Action binding = (use, request) -> request.add(BIND_TO, value(use.text()));
        Rule.Action mapping = HydraBinding::takeMapping;
        Rule.Action memory = (use, request) -> request.add("--bind-memory", use.text());
        return List.of(
                Rule.option("-bind-to", "-binding").takes("BINDING").honoured(BINDING, binding),
                Rule.option("-map-by").takes("PART").honoured(MAPPING, mapping),
                Rule.option("-membind").takes("POLICY").honoured(MEMORY, memory),
                Rule.option("-topolib").takes("NAME").accepted(NO_LIBRARY),
                Rule.option("-report-bindings").means("--report-bindings"),
                Rule.option("-gpus-per-proc", "-g", "-gpu-subdevs-per-proc")
                        .takes("N")
                        .honoured(GPUS, HydraBinding::takeGpus),
                Rule.variable("HYDRA_BINDING").takes("BINDING").honoured(BINDING, binding),
                Rule.variable("HYDRA_MAPPING").takes("PART").honoured(MAPPING, mapping),
                Rule.variable("HYDRA_MEMBIND").takes("POLICY").honoured(MEMORY, memory),
                Rule.variable("HYDRA_TOPOLIB").takes("NAME").accepted(NO_LIBRARY),
                Rule.variable("HYDRA_TOPO_DEBUG").asSwitch().means("--report-bindings"));
    }

    /** Returns Muster's value of --bind-to for Hydra's, in which a part always has a count. */
    static String value(String binding) {
        if (binding.matches(DEVICES)) {
            return "device="
                    + switch (binding) {
                        case "en", "eth" -> "en*+eth*";
                        case "ib", "hfi", "hsn" -> binding + "*";
                        default -> binding.replace("pci:", "");
                    };
        }
        String value = part(binding);
        if (value.matches(PARTS)) {
            value += ":1";
        }
        return value.matches("rr|(" + PARTS + "):[0-9]+") ? value + ":overload-allowed" : value;
    }

    private static String part(String word) {
        return word.replaceFirst("^numanode", "numa").replaceFirst("^(l[123])[du]cache", "$1cache");
    }

    private static void takeGpus(Use use, Request request) {
        if (use.text().equalsIgnoreCase("AUTO")) {
            request.explainNoEffect("Each rank sees all GPUs.");
        } else if (use.text().equals("0")) {
            throw new Refusal(
                    "--gpus-per-rank gives each rank at least a part of a GPU",
                    "To hide all GPUs, give -genv CUDA_VISIBLE_DEVICES '', or the same for ROCR_VISIBLE_DEVICES.");
        } else {
            request.add("--gpus-per-rank", use.text());
        }
    }

    private static void takeMapping(Use use, Request request) {
        // Horovod writes Open MPI's word, which Hydra does not read unless it binds.
        if (use.text().equals("slot")) {
            request.explainNoEffect("Ranks get their CPUs in order.");
            return;
        }
        if (use.text().matches(DEVICES)) {
            requireSameBinding(use, request);
            return;
        }
        String[] partAndCount = use.text().split(":", 2);
        String part = part(partAndCount[0]).replace("machine", "node");
        request.add(BIND_TO, ":across=" + (partAndCount.length > 1 ? partAndCount[1] + "x" : "") + part);
    }

    /** Hydra maps by a device only beside a binding to it, where the mapping adds nothing. */
    private static void requireSameBinding(Use use, Request request) {
        boolean same = request.environment().text("HYDRA_BINDING").orElse("").equals(use.text());
        for (Use binding : request.uses("-bind-to")) {
            same = binding.text().equals(use.text());
        }
        if (!same) {
            throw new Refusal(
                    "mapping by a device goes only with a binding to the same one",
                    "Give -bind-to " + use.text() + ".");
        }
        request.explainNoEffect("Ranks take the devices in turn anyway.");
    }

    /** Hydra binds nothing unless it is asked to. */
    static void complete(Request request) {
        boolean ownOption = request.has("--rankfile")
                || request.has("--gpus-per-rank")
                || String.join(":", request.values("--map-by")).matches("(?i).*(pe=|rankfile).*");
        if (!ownOption) {
            request.add(BIND_TO, "none");
        }
    }
}
