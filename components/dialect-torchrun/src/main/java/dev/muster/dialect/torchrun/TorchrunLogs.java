package dev.muster.dialect.torchrun;

import static dev.muster.dialect.torchrun.TorchrunOption.DUPLICATE_STDERR_FILTERS;
import static dev.muster.dialect.torchrun.TorchrunOption.DUPLICATE_STDOUT_FILTERS;
import static dev.muster.dialect.torchrun.TorchrunOption.LOCAL_RANKS_FILTER;
import static dev.muster.dialect.torchrun.TorchrunOption.LOGS_SPECS;
import static dev.muster.dialect.torchrun.TorchrunOption.LOG_DIR;
import static dev.muster.dialect.torchrun.TorchrunOption.REDIRECTS;
import static dev.muster.dialect.torchrun.TorchrunOption.TEE;

import dev.muster.core.Bytes;
import dev.muster.dialect.Patterns;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which workers' streams go to files and to the console, in the layout of torchrun's {@code DefaultLogsSpecs}. */
final class TorchrunLogs {
    private static final String PREFIX_TEMPLATE = "TORCHELASTIC_LOG_LINE_PREFIX_TEMPLATE";
    /** torchrun's number for a set of streams has bit 0 for the first and bit 1 for the second. */
    private static final List<String> STREAMS = List.of("stdout", "stderr");
    /** Stands for each local rank that no option names. */
    private static final int OTHERS = -1;

    private final Map<Integer, Integer> redirected;
    private final Map<Integer, Integer> teed;
    /** Empty for all. */
    private final Set<Integer> shown = new TreeSet<>();

    private TorchrunLogs(Request request) {
        redirected = streams(REDIRECTS, request);
        teed = streams(TEE, request);
        String filter = LOCAL_RANKS_FILTER.text(request, "");
        for (String rank : filter.isEmpty() ? new String[0] : filter.split(",", -1)) {
            if (!rank.strip().matches("[0-9]{1,7}")) {
                throw LOCAL_RANKS_FILTER.badValue(request, "Give local ranks with commas between them, such as 0,1.");
            }
            shown.add(Integer.parseInt(rank.strip()));
        }
    }

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(LOG_DIR.honouredAs("--stdout-file and --stderr-file, under FOLDER"));
        rules.addAll(REDIRECTS.honouredAs("--route-output, to file"));
        rules.addAll(TEE.honouredAs("--route-output, to both, and --copy-tag"));
        rules.addAll(LOCAL_RANKS_FILTER.honouredAs("--route-output"));
        rules.addAll(LOGS_SPECS.honouredAs("nothing for default, and any other is refused"));
        for (TorchrunOption option : List.of(DUPLICATE_STDOUT_FILTERS, DUPLICATE_STDERR_FILTERS)) {
            rules.addAll(option.rules(rule -> rule.refused("Pick the lines out of the files of --tee with grep.")));
        }
        rules.add(Rule.variable(PREFIX_TEMPLATE)
                .takes("TEMPLATE")
                .onlyInDialect()
                .honouredLater("--copy-tag, with --tee"));
        return rules;
    }

    /** Returns the sets of streams by local rank, or refuses. */
    private static Map<Integer, Integer> streams(TorchrunOption option, Request request) {
        String text = option.text(request, "0");
        if (text.matches("[0-3]")) {
            return Map.of(OTHERS, Integer.parseInt(text));
        }
        Map<Integer, Integer> streams = new HashMap<>();
        for (String item : text.split(",", -1)) {
            if (!item.matches("[0-9]{1,7}:[0-3]")) {
                throw option.badValue(
                        request,
                        "Give 1 for output, 2 for errors or 3 for both, or one for each local rank, as in 0:1,1:2.");
            }
            String[] parts = item.split(":", -1);
            streams.put(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
        }
        return streams;
    }

    static void complete(Request request) {
        if (!LOGS_SPECS.text(request, "default").equals("default")) {
            throw LOGS_SPECS.badValue(
                    request,
                    "Muster runs no Python of its own. Lay the files out with --stdout-file and --stderr-file.");
        }
        TorchrunLogs logs = new TorchrunLogs(request);
        if (LOG_DIR.text(request, "").equals("/dev/null")) {
            // torchrun then leaves every stream on the console.
            for (TorchrunOption option : List.of(LOG_DIR, REDIRECTS, TEE, LOCAL_RANKS_FILTER)) {
                if (option.isIn(request)) {
                    option.source(request).explainNoEffect("The folder of the logs is /dev/null.");
                }
            }
        } else {
            logs.addTo(request);
        }
    }

    private static boolean has(Map<Integer, Integer> streams, int localRank, int stream) {
        return (streams.getOrDefault(localRank, streams.getOrDefault(OTHERS, 0)) & (1 << stream)) != 0;
    }

    private String place(int localRank, int stream) {
        boolean isShown = shown.isEmpty() || shown.contains(localRank);
        if (has(teed, localRank, stream)) {
            return isShown ? "both" : "file";
        }
        return has(redirected, localRank, stream) ? "file" : isShown ? "console" : "none";
    }

    private void addTo(Request request) {
        SortedSet<Integer> ranks = new TreeSet<>(shown);
        ranks.add(OTHERS);
        ranks.addAll(redirected.keySet());
        ranks.addAll(teed.keySet());
        int workers = TorchrunNodes.workersPerNode(request).orElse(Integer.MAX_VALUE);
        if (ranks.getLast() >= workers) {
            request.warn(
                    "the options for logs name local rank " + ranks.getLast() + ", and the last is " + (workers - 1));
        }
        List<String> routes = new ArrayList<>();
        boolean anyFile = false;
        for (int stream = 0; stream < STREAMS.size(); stream++) {
            String name = STREAMS.get(stream);
            boolean hasFile = false;
            for (int rank : ranks) {
                String place = place(rank, stream);
                if (rank == OTHERS || !place.equals(place(OTHERS, stream))) {
                    routes.add((rank == OTHERS ? "" : rank + ":") + name + "=" + place);
                }
                hasFile |= place.equals("file") || place.equals("both");
            }
            if (hasFile) {
                LOG_DIR.source(request).add("--" + name + "-file", List.of(file(request, name + ".log")));
            }
            anyFile |= hasFile;
        }
        if (anyFile || !shown.isEmpty()) {
            (TEE.isIn(request) ? TEE : REDIRECTS.isIn(request) ? REDIRECTS : LOCAL_RANKS_FILTER)
                    .source(request)
                    .add("--route-output", String.join(",", routes));
        }
        if (routes.stream().anyMatch(route -> route.endsWith("both"))) {
            TEE.source(request).add("--copy-tag", List.of(prefix(request)));
        }
        // The folder in which a worker writes this file is made with its logs.
        if (LOG_DIR.isIn(request) && redirected.getOrDefault(OTHERS, 0) + teed.getOrDefault(OTHERS, 0) > 0) {
            LOG_DIR.source(request)
                    .add(
                            "--rank-env",
                            List.of(Bytes.utf8("TORCHELASTIC_ERROR_FILE=").concat(file(request, "error.json"))));
        } else if (!anyFile && !LOG_DIR.text(request, "").isEmpty()) {
            request.warn("--log-dir gets no files without --redirects or --tee");
        }
    }

    /** torchrun's agent of each node makes a folder whose name is the run's id and a random end. */
    private static Bytes file(Request request, String name) {
        Bytes folder = LOG_DIR.in(request).map(use -> use.values().getFirst()).orElse(Bytes.EMPTY);
        Bytes temporary = request.environment().bytes("TMPDIR");
        Bytes current = request.environment().bytes("PWD");
        Bytes root = folder.isEmpty()
                ? Patterns.quote(temporary == null || temporary.isEmpty() ? Bytes.utf8("/tmp") : temporary)
                        .concat(Bytes.utf8("/torchelastic_{id}"))
                : Patterns.quote(folder);
        // A script may change its folder before it fails.
        if (root.at(0) != '/' && current != null && name.equals("error.json")) {
            root = Bytes.join(List.of(Patterns.quote(current), Bytes.utf8("/"), root));
        }
        return Bytes.join(List.of(
                root,
                Bytes.utf8("/"),
                TorchrunWorkers.runId(request),
                Bytes.utf8("_{id}_{host}/attempt_{epoch}/{local_rank}/" + name)));
    }

    /** Translates a template of Python's {@code string.Template}, in which an unknown name stays as it is. */
    private static Bytes prefix(Request request) {
        List<Use> given = request.uses(PREFIX_TEMPLATE);
        String template = given.isEmpty()
                ? "[${role_name}${local_rank}]:"
                : given.getLast().values().getFirst().toLatin1();
        Map<String, String> fields = Map.of(
                "role_name", Patterns.quote(TorchrunWorkers.role(request)).toLatin1(),
                "rank", "{rank}",
                "local_rank", "{local_rank}");
        return Bytes.latin1(Pattern.compile("\\$\\$|\\$\\{(\\w+)}|\\$(\\w+)|\\{")
                .matcher(template)
                .replaceAll(match -> {
                    String name = match.group(1) != null ? match.group(1) : match.group(2);
                    String asItIs =
                            match.group().equals("$$") ? "$" : match.group().replace("{", "{{");
                    return Matcher.quoteReplacement(name == null ? asItIs : fields.getOrDefault(name, asItIs));
                }));
    }
}
