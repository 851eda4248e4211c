package dev.muster.runtime.job;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The info keys of one program to spawn. */
final class SpawnKeys {
    private static final Set<String> HONOURED = Set.of(
            "hostfile",
            "add-host",
            "add-hostfile",
            "map_by",
            "ppr",
            "mapper",
            "rank_by",
            "bind_to",
            "display_map",
            "ompi_prefix",
            "ompi_preload_binary",
            "ompi_preload_files",
            "env",
            "soft");

    /** Words of a refusal that name an option, and the keys that stand for it. */
    private static final List<Map.Entry<String, String>> KEYS_OF_OPTIONS = List.of(
            Map.entry("--host names", "host or add-host"),
            Map.entry("--map-by", "map_by, ppr or npernode"),
            Map.entry("--rank-by", "rank_by"),
            Map.entry("--bind-to", "bind_to"),
            Map.entry("--wdir", "wdir"));

    private final Map<String, List<Bytes>> keys;

    /** Refuses a key that cannot be honoured. */
    SpawnKeys(Map<String, List<Bytes>> keys) {
        this.keys = keys;
        for (String key : keys.keySet()) {
            if (!HONOURED.contains(key)) {
                throw new Refusal(
                        "the info key " + key + " is not supported",
                        key.equals("ompi_stdin_target")
                                ? "A spawned job has no standard input. Give 'none', or leave the key out."
                                : "Leave it out. A spawned job takes such settings from the options of 'muster run'.");
            }
        }
    }

    /** Adds to the reason for a failed spawn which info keys stand for the options that it names. */
    static String explain(String why) {
        StringBuilder text = new StringBuilder(why);
        for (Map.Entry<String, String> option : KEYS_OF_OPTIONS) {
            if (why.contains(option.getKey())) {
                text.append("\nIn a spawn, ")
                        .append(option.getKey().split(" ", 2)[0])
                        .append(" is the info key ")
                        .append(option.getValue())
                        .append('.');
            }
        }
        return text.toString();
    }

    /** Refuses a variable that {@code env} names without a value, unless the new job inherits it. */
    void requireVariables(Environment inherited) {
        for (Bytes name : all("env")) {
            if (inherited.bytes(name.toLatin1()) == null) {
                throw new Refusal(
                        "the info key env names " + name + ", which the job was not started with",
                        "Write " + name + "=VALUE.");
            }
        }
    }

    boolean has(String key) {
        return keys.containsKey(key);
    }

    /** Refuses two different values. */
    Optional<Bytes> value(String key) {
        List<Bytes> values = all(key).stream().distinct().toList();
        if (values.size() > 1) {
            throw new Refusal(
                    "the info key " + key + " is both '" + values.get(0) + "' and '" + values.get(1) + "'",
                    "It holds for all programs of a spawn, so give them one value.");
        }
        return values.stream().findFirst();
    }

    private List<Bytes> all(String key) {
        return keys.getOrDefault(key, List.of());
    }

    /** Returns the options that say the same as the keys about the hosts to use, mapping, binding and preloading. */
    List<Bytes> options() {
        List<Bytes> words = new ArrayList<>();
        value("hostfile").ifPresent(file -> add(words, "--hostfile", file));
        mapBy().ifPresent(policy -> add(words, "--map-by", policy));
        // PRRTE's "fill" numbers one host's ranks before the next one's.
        value("rank_by")
                .map(order -> order.toString().equalsIgnoreCase("fill") ? Bytes.utf8("slot") : order)
                .ifPresent(order -> add(words, "--rank-by", order));
        value("bind_to").ifPresent(part -> add(words, "--bind-to", part));
        all("ompi_preload_files").forEach(files -> add(words, "--preload-files", files));
        if (has("ompi_preload_binary")) {
            words.add(Bytes.utf8("--preload-binary"));
        }
        return words;
    }

    /** Returns the options that name the hosts of {@code add-hostfile}. */
    List<Bytes> addedFileOptions() {
        return value("add-hostfile")
                .map(file -> List.of(Bytes.utf8("--hostfile"), file))
                .orElse(List.of());
    }

    private static void add(List<Bytes> words, String option, Bytes value) {
        words.add(Bytes.utf8(option));
        words.add(value);
    }

    private Optional<Bytes> mapBy() {
        Optional<Bytes> policy = value("map_by");
        Optional<Bytes> ppr = value("ppr");
        if (ppr.isPresent()) {
            if (policy.isPresent()) {
                throw new Refusal("the info key map_by contradicts ppr, npernode or pernode", "Keep one of the two.");
            }
            // Open MPI 4 writes npernode as N:n.
            policy = Optional.of(
                    Bytes.utf8("ppr:" + ppr.get().toString().replaceFirst("(?i)^(\\d+):n(?=$|:)", "$1:node")));
        }
        Optional<String> mapper = value("mapper").map(Bytes::toString);
        if (mapper.isEmpty()) {
            return policy;
        }
        if (policy.isEmpty() && mapper.get().equals("seq")) {
            return value("mapper");
        }
        String needed = mapperOf(policy.orElse(Bytes.EMPTY));
        if (!mapper.get().replace("_", "").equals(needed.replace("_", ""))) {
            throw new Refusal(
                    "the info key mapper is '" + mapper.get() + "', and the spawn's policy is one of '" + needed + "'",
                    "Leave mapper out: map_by chooses the mapper.");
        }
        return policy;
    }

    private static String mapperOf(Bytes policy) {
        String first = policy.toString().toLowerCase(Locale.ROOT).split(":", 2)[0];
        return switch (first) {
            case "ppr", "seq" -> first;
            case "rankfile" -> "rank_file";
            default -> "round_robin";
        };
    }
}
