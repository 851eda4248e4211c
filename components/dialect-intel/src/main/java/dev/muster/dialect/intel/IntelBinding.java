package dev.muster.dialect.intel;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;

/** The options and variables that say which CPUs each rank gets. {@link IntelPinning} works out what they mean together. */
final class IntelBinding {
    private static final String IGNORED = "Intel MPI ignores it too; I_MPI_PIN_DOMAIN and I_MPI_PIN_ORDER count.";
    private static final String NAME_NODES =
            "Name NUMA nodes with --bind-memory strict:0,1, or each rank's as in strict:0/1.";

    private IntelBinding() {}

    static List<Rule> rules() {
        Rule.Action pin = (_, request) -> new IntelPinning(request).translate();
        return List.of(
                Rule.option("-binding")
                        .takes("SETTINGS")
                        .honoured(
                                "As I_MPI_PIN and its kin, for pin=, domain=, order=, cell= and map=.",
                                IntelBinding::takeSettings),
                Rule.option("-cpu-bind")
                        .takes("BINDING")
                        .honoured(
                                "--bind-to user:LIST for a list, and else as I_MPI_PIN_DOMAIN.",
                                IntelBinding::takeCpus),
                Rule.option("-bind-to", "-map-by").takes("PART").accepted(IGNORED),
                Rule.option("-membind").takes("POLICY").means("--bind-memory {POLICY}"),
                pinning(IntelPinning.PIN).takes("1").honoured("--bind-to share, or --bind-to none for 0.", pin),
                pinning(IntelPinning.DOMAIN)
                        .takes("DOMAIN")
                        .honoured("--bind-to with a part, hwthread:N, share or mask:LIST.", pin),
                pinning(IntelPinning.ORDER).takes("ORDER").honoured("--bind-to with :across=PART and :in-order.", pin),
                pinning(IntelPinning.CELL)
                        .takes("CELL")
                        .honoured("A domain's size counts hardware threads or cores.", pin),
                pinning(IntelPinning.LIST)
                        .takes("LIST")
                        .honoured("--bind-to user:LIST, or --cpu-set os:LIST beside a domain.", pin),
                pinning(IntelPinning.EXCLUDED).takes("LIST").honoured("--cpu-set ^os:LIST", pin),
                Rule.variable("I_MPI_PIN_RESPECT_CPUSET")
                        .accepted("Ranks share out their daemon's CPUs, and a list entry outside those is refused."),
                Rule.variable("I_MPI_PIN_RESPECT_HCA", "I_MPI_PIN_MODE", "I_MPI_PIN_DISABLE_NUMA_AWARE_BUNCH")
                        .accepted("Muster binds each rank before it starts, and begins at the first socket."),
                Rule.variable(
                                "I_MPI_PIN_INFO*",
                                "I_MPI_PIN_MAP*",
                                "I_MPI_PIN_DOM",
                                "I_MPI_PIN_UNIT",
                                "I_MPI_PIN_DOMAIN_SIZE",
                                "I_MPI_PIN_FAKE_AFFINITY_DISABLE")
                        .accepted("An enclosing mpiexec has set it to describe its own job."),
                pinning("I_MPI_PIN_*").refused("Name each rank's CPUs with --bind-to user:LIST."),
                pinning("I_MPI_BIND_NUMA")
                        .takes("NODES")
                        .honoured("Only localalloc is taken, which is the kernel's default.", IntelBinding::checkNodes),
                pinning("I_MPI_BIND_ORDER").refused(NAME_NODES),
                Rule.variable("I_MPI_HYDRA_TOPOLIB").accepted("Muster reads each node's layout from sysfs."));
    }

    private static Rule.Builder pinning(String... names) {
        return Rule.variable(names).evenIfPassed();
    }

    private static void takeSettings(Use use, Request request) {
        for (String setting : use.text().split(";", -1)) {
            String[] nameAndValue = setting.strip().split("=", 2);
            String value = nameAndValue.length > 1 ? nameAndValue[1] : "";
            String variable = switch (value.isEmpty() ? "" : nameAndValue[0]) {
                case "pin" -> IntelPinning.PIN;
                case "cell" -> IntelPinning.CELL;
                case "domain" -> IntelPinning.DOMAIN;
                case "order" -> IntelPinning.ORDER;
                case "map" -> value.startsWith("[") ? IntelPinning.DOMAIN : IntelPinning.LIST;
                default ->
                    throw new Refusal(
                            "'" + setting + "' is no setting of the pinning",
                            "Give pin=, domain=, order=, cell= or map=, with semicolons between them.");
            };
            boolean isOrder = nameAndValue[0].equals("map") && value.matches("[a-z]+");
            request.assign(variable, Bytes.utf8(isOrder ? "map=" + value : value));
        }
    }

    private static void takeCpus(Use use, Request request) {
        if (use.text().startsWith("list:")) {
            String entries = use.text().substring("list:".length());
            request.add("--bind-to", "user:" + entries.replace(',', '+').replace(':', ',') + ":no-overload");
        } else if (use.text().matches("[0-9]+")) {
            request.assign(IntelPinning.DOMAIN, use.values().getFirst());
        } else {
            throw new Refusal(
                    "'" + use.text() + "' is no binding", "Give a number of CPUs, or a list such as list:0-3:4-7.");
        }
    }

    private static void checkNodes(Use use, Request request) {
        if (!use.text().equals("localalloc")) {
            throw new Refusal("Muster does not pick among NUMA nodes as Intel MPI does", NAME_NODES);
        }
    }

    /** Each rank gets an equal share of its host. */
    static void complete(Request request) {
        boolean ownOption = request.has("--rankfile")
                || String.join(":", request.values("--map-by")).matches("(?i).*(pe=|rankfile).*");
        if (!ownOption) {
            request.add("--bind-to", "share:if-fits:overload-allowed");
        }
    }
}
