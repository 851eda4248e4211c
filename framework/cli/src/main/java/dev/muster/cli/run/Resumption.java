package dev.muster.cli.run;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.OptionKinds;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.runtime.restartfiles.RestartArguments;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.server.job.ParsedJob;
import dev.muster.server.node.StoredInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/**
 * Compares a job that has {@code --resume} with the one in its snapshot folder. Only what decides the result counts. Hosts,
 * mapping, limits, output and parameters may differ from one allocation to the next.
 *
 * @param typed the line as a snapshot would describe it
 * @param input the regular file that is its standard input
 * @param location its snapshot folder, as it was typed
 */
record Resumption(JobLine line, Map<String, List<Bytes>> typed, Optional<Path> input, String location)
        implements ParsedJob.SameJobCheck {
    private static final Set<String> SETTING_VARIABLES = Set.of("-x", "--genv", "--env");
    private static final Set<String> DECIDING =
            Set.of("--rank-env", "--unset-env", "--preload-files", "--snapshot-files");
    private static final String VARIABLE = "the variable ";

    @Override
    public List<String> requireSame(Map<String, List<Bytes>> earlier) {
        List<String> changes = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        int programs = line.commands().size();
        if (programsOf(earlier) != programs) {
            changes.add(change("the number of programs", words(programsOf(earlier)), words(programs)));
        }
        for (int program = 0; program < Math.min(programs, programsOf(earlier)); program++) {
            Map<String, List<Bytes>> before = factsOf(earlier, program);
            Map<String, List<Bytes>> now = factsOf(typed, program);
            Set<String> names = new LinkedHashSet<>(before.keySet());
            names.addAll(now.keySet());
            names.removeIf(name -> before.getOrDefault(name, List.of()).equals(now.get(name)));
            String whose = programs == 1 ? "" : " of program " + (program + 1);
            for (String name : names) {
                if (isInherited(name, program)) {
                    // It is not on the command line, and may be a secret.
                    notes.add(name + whose + " has another value than in the earlier run");
                } else {
                    changes.add(change(name + whose, before.get(name), now.get(name)));
                }
            }
            List<Bytes> restarted = earlier.get(RestartArguments.LIST + program);
            List<Bytes> restarts = typed.get(RestartArguments.LIST + program);
            if (restarted != null && restarts == null) {
                // The program would begin again, and its new snapshots would push out the good ones.
                changes.add(change("--restart-args" + whose, restarted, null));
            } else if (restarted != null && !restarted.equals(restarts)) {
                notes.add("--restart-args" + whose + " was " + shown(restarted) + " in the earlier run");
            }
            String ranks = PlacementOption.RANKS.value(line.lines().subList(program, program + 1));
            List<Bytes> sizes = earlier.getOrDefault(SavedJob.PROGRAM_SIZES, List.of());
            if (ranks != null && program < sizes.size() && StoredJob.bindsRanks(earlier)) {
                int saved = Integer.parseInt(sizes.get(program).toString());
                // With --min-ranks the same line may have led to a smaller job, before its first snapshot.
                String fewest = Syntax.single(line.lines(), "min-ranks").orElse(ranks);
                if (saved < Integer.parseInt(fewest.strip()) || saved > Integer.parseInt(ranks.strip())) {
                    changes.add(change("the number of ranks" + whose, words(saved), words(ranks)));
                }
            }
        }
        // A here-document is a file that has lost its name, and gets another each time.
        StoredInput.read(earlier)
                .map(StoredInput::path)
                .filter(file -> !file.toString().endsWith(" (deleted)") && !input.equals(Optional.of(file)))
                .ifPresent(file -> changes.add(change(
                        "the input file",
                        words(file),
                        input.map(Resumption::words).orElse(null))));
        if (!changes.isEmpty()) {
            throw new Refusal(
                    "cannot resume: the command is not that of the job in " + location + String.join("", changes),
                    "Undo the change, or give the new job a --snapshot-dir of its own. 'muster restart " + location
                            + "' runs the stored command.");
        }
        return notes;
    }

    /** Returns the line with the numbers of ranks that a snapshot binds, since those left to the slots vary with the hosts. */
    JobLine sizedFor(Map<String, List<Bytes>> earlier) {
        if (!StoredJob.bindsRanks(earlier)) {
            return line;
        }
        List<CommandLine> lines = new ArrayList<>();
        for (Bytes size : earlier.getOrDefault(SavedJob.PROGRAM_SIZES, List.of())) {
            CommandLine own = line.lines().get(lines.size());
            CommandLine.Builder sized = CommandLine.builder();
            for (Option option : own.getOptions()) {
                if (!PlacementOption.RANKS.spellings().contains(option.getKey())) {
                    sized.addOption(option);
                }
            }
            line.syntax().parse(words("-n=" + size)).line().iterator().forEachRemaining(sized::addOption);
            lines.add(sized.get());
        }
        return new JobLine(line.syntax(), lines, line.commands(), line.tuned(), line.derived());
    }

    /** Whether the line passes on the caller's variable with {@code -x NAME}, and gives it no value itself. */
    private boolean isInherited(String fact, int program) {
        return Syntax.uses(line.lines().subList(program, program + 1), "x").stream()
                .anyMatch(use -> fact.equals(VARIABLE + use.getValue()));
    }

    private static int programsOf(Map<String, List<Bytes>> job) {
        int count = 0;
        while (job.containsKey("command-" + count)) {
            count++;
        }
        return count;
    }

    private static Map<String, List<Bytes>> factsOf(Map<String, List<Bytes>> job, int program) {
        Map<String, List<Bytes>> facts = new LinkedHashMap<>();
        facts.put("the command", job.getOrDefault("command-" + program, List.of()));
        Bytes folder = Bytes.join(job.getOrDefault("folder", List.of()));
        facts.put("the working folder", List.of(folder));
        for (Bytes word : job.getOrDefault("options-" + program, List.of())) {
            String[] parts = word.toLatin1().split("=", 2);
            String option = OptionKinds.usualName(parts[0]);
            String value = parts.length == 2 ? parts[1] : "";
            if (option.equals("--wdir")) {
                facts.put("the working folder", List.of(StoredJob.absolute(folder, Bytes.latin1(value))));
            } else if (SETTING_VARIABLES.contains(option) && value.contains("=")) {
                String[] variable = value.split("=", 2);
                facts.put(VARIABLE + variable[0], List.of(Bytes.latin1(variable[1])));
            } else if (DECIDING.contains(option)) {
                facts.computeIfAbsent(option, _ -> new ArrayList<>()).add(Bytes.latin1(value));
            }
        }
        return facts;
    }

    private static List<Bytes> words(Object only) {
        return List.of(Bytes.utf8(only.toString()));
    }

    private static String change(String what, @Nullable List<Bytes> before, @Nullable List<Bytes> now) {
        return "\n  " + what + "\n    was: " + shown(before) + "\n    now: " + shown(now);
    }

    private static String shown(@Nullable List<Bytes> words) {
        return words == null
                ? "(none)"
                : words.stream()
                        .map(Bytes::toString)
                        .map(word -> word.matches("[\\w./+:@=,%-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                        .collect(Collectors.joining(" "));
    }
}
