package dev.muster.dialect.ompi;

import static dev.muster.dialect.ompi.OmpiHosts.parameter;

import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The policies that put ranks into slots and number them, and the display of the result. */
final class OmpiMapping {
    private static final String MAP_BY = "--map-by";
    private static final String RANK_BY = "--rank-by";
    private static final String SHOW_MAP = "rmaps_base_display_map";
    private static final String SHOW_HOSTS = "rmaps_base_display_hosts";
    private static final String SEE_TOPOLOGY = "'muster map' draws each host's sockets and cores.";
    private static final String NO_INHERITING =
            "A spawned job fills the free slots in order; give it hosts of its own.";

    private OmpiMapping() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>(options());
        rules.addAll(variables());
        rules.addAll(displays());
        return rules;
    }

    private static List<Rule> options() {
        return List.of(
                Rule.option(MAP_BY).takes("POLICY").honoured("--map-by POLICY", OmpiMapping::takePolicy),
                Rule.option(RANK_BY).takes("ORDER").honoured("--rank-by ORDER", OmpiMapping::takeRanking),
                Rule.option("--byslot").means("--map-by slot"),
                Rule.option("--bynode").means("--map-by node"),
                Rule.option("--bycore").means("--map-by core"),
                Rule.option("--bysocket").means("--map-by socket"),
                Rule.option("--pernode").means("-N 1"),
                Rule.option("-N", "--npernode").takes("N").means("-N {N}"),
                Rule.option("--npersocket").takes("N").means("-npersocket {N}"),
                Rule.option("--ppr").takes("PATTERN").means("--map-by ppr:{PATTERN}"),
                Rule.option("--rankfile", "-rf").takes("FILE").means("--rankfile {FILE}"),
                Rule.option("--do-not-launch").refused("'muster map' shows the map and starts nothing."));
    }

    private static List<Rule> variables() {
        return List.of(
                Rule.variable(parameter(
                                "rmaps_base_mapping_policy",
                                "rmaps_base_schedule_policy",
                                "rmaps_default_mapping_policy"))
                        .takes("POLICY")
                        .honoured("--map-by POLICY", OmpiMapping::takePolicy),
                Rule.variable(parameter("rmaps_base_ranking_policy", "rmaps_default_ranking_policy"))
                        .takes("ORDER")
                        .honoured("--rank-by ORDER", OmpiMapping::takeRanking),
                Rule.variable(parameter("rmaps_base_byslot")).asSwitch().means("--map-by slot"),
                Rule.variable(parameter("rmaps_base_bynode")).asSwitch().means("--map-by node"),
                Rule.variable(parameter("rmaps_base_bycore")).asSwitch().means("--map-by core"),
                Rule.variable(parameter("rmaps_base_pernode", "rmaps_ppr_pernode"))
                        .asSwitch()
                        .means("-N 1"),
                Rule.variable(parameter("rmaps_base_n_pernode", "rmaps_ppr_n_pernode"))
                        .takes("N")
                        .honoured("-N N", (use, request) -> addUnlessZero("-N", use, request)),
                Rule.variable(parameter("rmaps_base_n_persocket", "rmaps_ppr_n_persocket"))
                        .takes("N")
                        .honoured("-npersocket N", (use, request) -> addUnlessZero("-npersocket", use, request)),
                Rule.variable(parameter("rmaps_base_pattern", "rmaps_ppr_pattern"))
                        .takes("PATTERN")
                        .means("--map-by ppr:{PATTERN}"),
                Rule.variable(parameter("rmaps_rank_file_path", "orte_rankfile"))
                        .takes("FILE")
                        .means("--map-by rankfile:file={FILE}"),
                Rule.variable(parameter("rmaps_rank_file_physical"))
                        .asSwitch()
                        .refused("Count the rankfile's sockets and cores from 0, among those that are allowed."),
                Rule.variable(parameter("rmaps_base_inherit", "rmaps_default_inherit"))
                        .asSwitch()
                        .refused(NO_INHERITING),
                Rule.variable(parameter("rmaps")).takes("LIST").honoured("--mca rmaps LIST", OmpiMapping::takeMappers),
                Rule.variable(parameter("rmaps_base_verbose")).accepted("It only adds messages."),
                Rule.variable(parameter("rmaps_dist_device"))
                        .takes("NAME")
                        .honoured(
                                "--map-by :DEVICE=NAME, where auto is nic.",
                                (use, request) -> request.add(
                                        MAP_BY, ":DEVICE=" + use.text().replaceFirst("^auto$", "nic"))),
                Rule.variable(parameter("rmaps_*")).refused("Choose a policy with --map-by."));
    }

    private static List<Rule> displays() {
        return List.of(
                Rule.option("--display-map", "--display-devel-map", "--display-diffable-map")
                        .means("--mca " + SHOW_MAP + " 1"),
                Rule.option("--display-allocation", "--display-devel-allocation")
                        .means("--mca " + SHOW_HOSTS + " 1"),
                Rule.option("--display-topo").refused(SEE_TOPOLOGY),
                Rule.option("--display")
                        .takes("LIST")
                        .honoured(
                                "--mca " + SHOW_MAP + " 1, --mca " + SHOW_HOSTS + " 1 and --report-bindings",
                                OmpiMapping::takeDisplays),
                Rule.variable(parameter(SHOW_MAP, "rmaps_base_display_devel_map", "rmaps_base_display_diffable_map"))
                        .asSwitch()
                        .means("--mca " + SHOW_MAP + " 1"),
                Rule.variable(parameter(
                                "orte_display_alloc",
                                "orte_display_devel_alloc",
                                "ras_base_display_alloc",
                                "ras_base_display_devel_alloc"))
                        .asSwitch()
                        .means("--mca " + SHOW_HOSTS + " 1"),
                Rule.variable("PRTE_MCA_display").takes("LIST").honoured("As --display.", OmpiMapping::takeDisplays),
                Rule.variable(parameter("rmaps_base_display_topo_with_map"))
                        .asSwitch()
                        .refused(SEE_TOPOLOGY));
    }

    private static void addUnlessZero(String option, Use use, Request request) {
        if (!use.text().equals("0")) {
            request.add(option, use.text());
        }
    }

    /** Most policies and modifiers are Muster's own too. */
    private static void takePolicy(Use use, Request request) {
        boolean isSequence = use.text().toLowerCase(Locale.ROOT).startsWith("seq");
        List<String> kept = new ArrayList<>();
        for (String word : withWholeCaches(use.text()).split(":", -1)) {
            String lower = word.toLowerCase(Locale.ROOT);
            switch (lower) {
                case "noinherit" -> {}
                case "inherit" -> throw new Refusal("Muster cannot honour :INHERIT", NO_INHERITING);
                case "display", "displaydevel" -> request.add("--mca", SHOW_MAP, "1");
                case "displayalloc" -> request.add("--mca", SHOW_HOSTS, "1");
                case "span" -> {
                    // Only the parts of a host can be spanned.
                    if (!kept.isEmpty() && !kept.getFirst().matches("(?i)slot|node|board|ppr|seq")) {
                        kept.add(word);
                    }
                }
                default -> {
                    if (isSequence && lower.startsWith("file=")) {
                        request.add("--hostfile", word.substring("file=".length()));
                    } else {
                        kept.add(word);
                    }
                }
            }
        }
        if (!String.join(":", kept).isEmpty()) {
            request.add(MAP_BY, String.join(":", kept));
        }
    }

    /** Open MPI takes the start of a word for the word, and vendors' guides write L3 for l3cache. */
    private static String withWholeCaches(String value) {
        return value.replaceFirst("(?i)^(ppr:[0-9]+:)?l([123])(c|ca|cac|cach)?(?=$|[:,])", "$1l$2cache");
    }

    private static void takeRanking(Use use, Request request) {
        String order = withWholeCaches(use.text().strip().toLowerCase(Locale.ROOT));
        // Ranks that go by the order of the cores fill each larger part before the next.
        request.add(RANK_BY, order.endsWith("fill") ? "core" : order);
    }

    private static void takeMappers(Use use, Request request) {
        request.add(
                "--mca",
                "rmaps",
                use.text().replace("round_robin", "round-robin").replace("rank_file", "rankfile"));
    }

    private static void takeDisplays(Use use, Request request) {
        // What follows a colon only chooses the form of the text.
        for (String item : use.text().toLowerCase(Locale.ROOT).split(",", -1)) {
            switch (item.split(":", 2)[0]) {
                case "map", "map-devel" -> request.add("--mca", SHOW_MAP, "1");
                case "alloc", "allocation" -> request.add("--mca", SHOW_HOSTS, "1");
                case "bind", "binding", "bindings" -> request.add("--report-bindings");
                default ->
                    throw new Refusal(
                            "Muster cannot display '" + item + "'",
                            "Give map, allocation or bindings. " + SEE_TOPOLOGY);
            }
        }
    }

    static boolean hasRankfile(Request request) {
        return request.has("--rankfile") || policy(request).contains("rankfile");
    }

    private static String policy(Request request) {
        return String.join(":", request.values(MAP_BY)).toLowerCase(Locale.ROOT);
    }

    /** Open MPI 4 numbers the ranks of a span host by host. */
    static void complete(Request request) {
        if (policy(request).contains("span") && !OmpiDialect.isVersion5(request)) {
            request.add(RANK_BY, "slot");
        }
    }
}
