package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.iof.RankPattern;
import dev.muster.mca.Resolver;
import dev.muster.mca.Setting;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.sstore.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * What a snapshot keeps of {@code muster run}, so that it runs again from any folder and in any shell.
 *
 * @param options for each program, one word per option, with absolute paths and the values of its variables
 * @param parameters those that were given for this run; those of the site's and the user's files are read afresh
 */
public record StoredJob(Bytes folder, List<List<Bytes>> options, List<List<Bytes>> commands, List<Setting> parameters) {
    private static final String SOURCE = "the snapshot";
    private static final Set<String> NOT_KEPT =
            Set.of("app", "dvm", "mca", "gmca", "tune", "prefix", "preload-muster", "snapshot-dir", "resume");
    private static final Set<String> FILE_VALUED =
            Set.of("hostfile", "machinefile", "f", "rankfile", "rf", "output-filename", "report");

    private static final Set<String> PATTERN_VALUED = Set.of(OutputOptions.OUTPUT_FILE, OutputOptions.ERROR_FILE);
    private static final Set<String> FOLDER_VALUED = Set.of("wdir", "wd");
    private static final String CPUS = "[:,](?i:pe)=[0-9]+";
    private static final String ONLY_CPUS = "--map-by=" + CPUS;
    private static final String WITH_CPUS = "--map-by=.*" + CPUS + ".*";

    public static StoredJob of(JobLine line, Bytes folder, Environment callers, List<Setting> parameters) {
        List<List<Bytes>> options = new ArrayList<>();
        for (CommandLine program : line.lines()) {
            options.add(words(List.of(program.getOptions()), folder, callers));
        }
        Map<String, Setting> strongest = new LinkedHashMap<>();
        parameters.forEach(setting -> strongest.put(Resolver.canonical(setting.name()), setting));
        return new StoredJob(folder, options, line.commands(), List.copyOf(strongest.values()));
    }

    /** Returns the options that are kept, as words that mean the same in any folder and environment. */
    public static List<Bytes> words(List<Option> options, Bytes folder, Environment callers) {
        List<Bytes> words = new ArrayList<>();
        for (Option option : options) {
            String key = option.getKey();
            if (NOT_KEPT.contains(key)) {
                continue;
            }
            Bytes name = Bytes.utf8(Syntax.dashed(option));
            if (!option.hasArg()) {
                words.add(name);
                continue;
            }
            String text = String.join("=", option.getValues());
            Bytes value =
                    JobOptions.BYTE_VALUED.contains(key) ? Bytes.latin1(text) : Bytes.wrap(FileNames.encode(text));
            if (key.equals("x") && !text.contains("=")) {
                Bytes own = callers.bytes(text);
                value = own == null ? value : Bytes.latin1(text + "=").concat(own);
            } else if (FILE_VALUED.contains(key)) {
                value = absolute(folder, value);
            } else if (PATTERN_VALUED.contains(key)) {
                value = absolute(RankPattern.quote(folder), value);
            } else if (key.equals("map-by")) {
                String prefix = Matcher.quoteReplacement(folder.toLatin1() + "/");
                value = Bytes.latin1(value.toLatin1().replaceAll("(?i)(^|:)file=(?!/)", "$0" + prefix));
            }
            words.add(Bytes.join(List.of(name, Bytes.utf8("="), value)));
        }
        return words;
    }

    public static Bytes absolute(Bytes folder, Bytes path) {
        return path.isEmpty() || path.at(0) == '/' ? path : Bytes.join(List.of(folder, Bytes.utf8("/"), path));
    }

    public Map<String, List<Bytes>> toLists() {
        Map<String, List<Bytes>> lists = new LinkedHashMap<>();
        lists.put("folder", List.of(folder));
        for (int program = 0; program < commands.size(); program++) {
            List<Bytes> kept = new ArrayList<>(options.get(program));
            // It is meant for one batch script, and no option of a restart could take it back.
            kept.removeIf(word -> keyOf(word).equals("requeue"));
            lists.put("options-" + program, kept);
            lists.put("command-" + program, commands.get(program));
        }
        lists.put(
                "parameters",
                parameters.stream()
                        .map(setting -> Bytes.wrap(FileNames.encode(setting.name() + "=" + setting.text())))
                        .toList());
        lists.putAll(RestartFileOptions.toLists(line().lines()));
        return lists;
    }

    /**
     * The programs get their stored counts of ranks, whatever {@code -n} left to the slots. A job that {@code --min-ranks} has
     * made smaller gets its {@code -n} back, and one with {@code --nnodes} follows its hosts, unless the snapshot binds it.
     */
    public static StoredJob read(Snapshot snapshot) {
        List<Bytes> sizes = required(snapshot, SavedJob.PROGRAM_SIZES);
        List<List<Bytes>> options = new ArrayList<>();
        List<List<Bytes>> commands = new ArrayList<>();
        for (Bytes size : sizes) {
            List<Bytes> words = new ArrayList<>(snapshot.job().getOrDefault("options-" + commands.size(), List.of()));
            Predicate<Bytes> isCount = word -> PlacementOption.RANKS.spellings().contains(keyOf(word));
            Predicate<Bytes> givesSize =
                    isCount.or(word -> PlacementOption.NODES.spellings().contains(keyOf(word)));
            if (bindsRanks(snapshot.job()) || words.stream().noneMatch(givesSize)) {
                words.removeIf(isCount);
                words.add(Bytes.utf8("-n=" + size));
            }
            options.add(words);
            commands.add(required(snapshot, "command-" + commands.size()));
        }
        List<Setting> parameters = new ArrayList<>();
        for (Bytes parameter : snapshot.job().getOrDefault("parameters", List.of())) {
            String[] parts = FileNames.decode(parameter.toArray()).split("=", 2);
            parameters.add(new Setting(parts[0], parts.length == 2 ? parts[1] : "", SOURCE, false));
        }
        return new StoredJob(required(snapshot, "folder").getFirst(), options, commands, parameters);
    }

    /** Whether each rank of the job that is so described saves its own part, so that their number cannot change. */
    public static boolean bindsRanks(Map<String, List<Bytes>> job) {
        return !job.containsKey(Snapshot.FILE_PATTERNS);
    }

    private static List<Bytes> required(Snapshot snapshot, String name) {
        List<Bytes> list = snapshot.job().getOrDefault(name, List.of());
        if (list.isEmpty()) {
            throw new Refusal(
                    "snapshot " + snapshot.id().number() + " does not say how to run its job: it lacks '" + name + "'",
                    "Choose another with --seq; 'muster snapshots' lists them.");
        }
        return list;
    }

    /**
     * Returns the job without the options of these names, and with other words for its first program. A count of CPUs that stands alone,
     * as {@code --cpus-per-proc} leaves it, is a kind of its own: it neither replaces a policy nor is replaced by one.
     */
    public StoredJob replacing(Set<String> names, List<Bytes> words) {
        boolean givesCpus = words.stream().anyMatch(word -> word.toLatin1().matches(WITH_CPUS));
        boolean givesOnlyCpus = givesCpus
                && words.stream()
                        .allMatch(word -> !isPolicy(word) || word.toLatin1().matches(ONLY_CPUS));
        List<List<Bytes>> changed = new ArrayList<>();
        for (List<Bytes> own : options) {
            List<Bytes> kept = new ArrayList<>();
            for (Bytes word : own) {
                if (word.toLatin1().matches(ONLY_CPUS)) {
                    kept.addAll(givesCpus ? List.of() : List.of(word));
                } else if (givesOnlyCpus && isPolicy(word)) {
                    kept.add(Bytes.latin1(word.toLatin1().replaceAll(CPUS, "")));
                } else if (!names.contains(keyOf(word))) {
                    kept.add(word);
                }
            }
            changed.add(kept);
        }
        changed.getFirst().addAll(words);
        return new StoredJob(folder, changed, commands, parameters);
    }

    private static boolean isPolicy(Bytes word) {
        return OptionKinds.kind(keyOf(word), List.of()).equals(PlacementOption.MAP_BY.name());
    }

    /** Returns the job as if it had been typed in that folder: paths that led into the old one lead into that. */
    public StoredJob movedTo(Bytes other) {
        String from = "=" + folder.toLatin1() + "/";
        String to = "=" + other.toLatin1() + "/";
        List<List<Bytes>> moved = new ArrayList<>();
        for (List<Bytes> own : options) {
            List<Bytes> words = new ArrayList<>(own);
            // The new folder replaces a working folder that lay elsewhere.
            words.removeIf(word -> FOLDER_VALUED.contains(keyOf(word))
                    && word.toLatin1().matches("(?s)[^=]*=/.*")
                    && !word.toLatin1().contains(from));
            words.replaceAll(word -> {
                if (PATTERN_VALUED.contains(keyOf(word))) {
                    return Bytes.latin1(word.toLatin1().replace(from.replace("{", "{{"), to.replace("{", "{{")));
                }
                return holdsPath(keyOf(word)) ? Bytes.latin1(word.toLatin1().replace(from, to)) : word;
            });
            moved.add(words);
        }
        return new StoredJob(other, moved, commands, parameters);
    }

    private static boolean holdsPath(String option) {
        return FILE_VALUED.contains(option) || FOLDER_VALUED.contains(option) || option.equals("map-by");
    }

    /** Returns the job with each program's options rewritten. */
    public StoredJob withOptions(UnaryOperator<List<Bytes>> rewrite) {
        return new StoredJob(folder, options.stream().map(rewrite).toList(), commands, parameters);
    }

    public JobLine line() {
        return JobLine.of(JobLine.empty("run", List.of()).syntax(), options, commands, List.of(), List.of());
    }

    private static String keyOf(Bytes word) {
        return Syntax.nameOf(word.toLatin1());
    }
}
