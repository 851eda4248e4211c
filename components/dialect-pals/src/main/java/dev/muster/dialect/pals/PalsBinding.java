package dev.muster.dialect.pals;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;

/** Which CPUs each rank gets. */
final class PalsBinding {
    private static final String BIND_TO = "--bind-to";
    private static final String VERBOSE = "verbose";
    private static final String BINDING =
            "--bind-to rr for depth and thread, user: for list, and else the same word; verbose is --report-bindings.";
    private static final String DEPTH = "--map-by :PE=N --map-by :HWTCPUS";
    private static final String MEMORY =
            "--bind-memory strict for local, with each rank's NUMA nodes for list; verbose is --report-bindings.";
    private static final String NO_GPUS =
            "Give --gpus-per-rank N. The ranks get the GPUs in the order of CUDA_VISIBLE_DEVICES or ZE_AFFINITY_MASK.";

    private PalsBinding() {}

    static List<Rule> rules() {
        Rule.Action binding = PalsBinding::takeBinding;
        Rule.Action depth = PalsBinding::takeDepth;
        Rule.Action memory = PalsBinding::takeMemoryPolicy;
        return List.of(
                Rule.option("--cpu-bind").takes("BINDING").honoured(BINDING, binding),
                Rule.option("--depth", "-d").takes("N").honoured(DEPTH, depth),
                Rule.option("--mem-bind").takes("POLICY").honoured(MEMORY, memory),
                Rule.option("--gpu-bind").takes("BINDING").refused(NO_GPUS),
                Rule.variable("PALS_CPU_BIND").takes("BINDING").honoured(BINDING, binding),
                Rule.variable("PALS_DEPTH").takes("N").honoured(DEPTH, depth),
                Rule.variable("PALS_MEM_BIND").takes("POLICY").honoured(MEMORY, memory),
                Rule.variable("PALS_GPU_BIND").takes("BINDING").refused(NO_GPUS));
    }

    private static void takeBinding(Use use, Request request) {
        requireSameForAll(use, request, "PALS_CPU_BIND", "depth");
        String binding = use.text().replaceFirst("^" + VERBOSE + "(,|$)", "");
        if (!binding.equals(use.text())) {
            request.add("--report-bindings");
            if (binding.isEmpty()) {
                return;
            }
        }
        String[] words = binding.split(":", 2);
        String argument = words.length > 1 ? words[1] : "";
        request.add(
                BIND_TO,
                switch (words.length > 1 ? words[0] + ":" : words[0]) {
                    case "none" -> "none";
                    case "depth", "thread" -> "rr:overload-allowed";
                    case "core" -> "core:overload-allowed";
                    case "numa", "socket" -> binding + ":1";
                    case "list:" -> "user:" + argument.replace(',', '+').replace(':', ',') + ":no-overload";
                    case "mask:" -> "mask:" + argument + ":no-overload";
                    default ->
                        throw new Refusal(
                                "'" + binding + "' is no binding",
                                "Give none, numa, socket, core, thread, depth, list:0-3:4-7 or mask:0xf,0xf0.");
                });
    }

    private static void takeDepth(Use use, Request request) {
        requireSameForAll(use, request, "PALS_DEPTH", "1");
        // Scripts set the variable to its default, which asks for nothing.
        if (!use.name().equals("PALS_DEPTH") || !use.text().equals("1")) {
            request.add("--map-by", ":PE=" + use.text());
            request.add("--map-by", ":HWTCPUS");
        }
    }

    /** Refuses an option of a later program that would change how the earlier ones are bound. */
    private static void requireSameForAll(Use use, Request request, String variable, String usual) {
        // The place before the programs of a file has no command.
        boolean isLater = use.program() > 1
                || (use.program() == 1 && !request.program(0).command().isEmpty());
        Environment environment = request.environment();
        String earlier = new PalsDialect().isOfEnclosingJob(variable, environment)
                ? usual
                : environment.text(variable).orElse(usual);
        for (Use other : request.uses(use.name())) {
            earlier = other.program() < use.program() ? other.text() : earlier;
        }
        if (isLater && !earlier.equals(use.text())) {
            throw new Refusal(
                    "Muster binds all programs of a job alike, and an earlier one has " + use.name() + " " + earlier,
                    "Give " + use.name() + " once, before the first program, or give each rank's CPUs there,"
                            + " as in --cpu-bind list:0:1-2.");
        }
    }

    private static void takeMemoryPolicy(Use use, Request request) {
        requireSameForAll(use, request, "PALS_MEM_BIND", "none");
        String policy = use.text().replaceFirst("^" + VERBOSE + "(,|$)", "");
        if (!policy.equals(use.text()) && !policy.equals("none")) {
            request.add("--report-bindings");
        }
        if (policy.matches("list:.+")) {
            request.add(
                    "--bind-memory",
                    "strict:" + policy.substring("list:".length()).replace(':', '/'));
        } else if (policy.equals("local") || policy.equals("none")) {
            request.add("--bind-memory", policy.replace("local", "strict"));
        } else if (!policy.isEmpty()) {
            throw new Refusal(
                    "'" + policy + "' is no binding of memory", "Give none, local, or NUMA nodes as in list:0,2:1,3.");
        }
    }

    /** Each rank gets as many hardware threads as the depth says. */
    static void complete(Request request) {
        if (!request.has("--rankfile") && !request.has("--gpus-per-rank")) {
            request.add(BIND_TO, "rr:if-fits:overload-allowed");
        }
    }
}
