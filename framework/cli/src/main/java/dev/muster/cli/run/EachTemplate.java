package dev.muster.cli.run;

import dev.muster.cli.options.BatchLine;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The command of {@code --each}. A line goes into its words as it is, and never becomes more words, an option or a separator. */
final class EachTemplate {
    private static final String VALUE = "{}";

    /** After a dollar sign, the number's two spellings are a shell's own variables. */
    private static final Pattern FIELDS =
            Pattern.compile("\\{}|(?<!\\$)(\\{#}|" + Pattern.quote(BatchLine.FIELD) + ")");

    private static final Pattern NO_PLAIN_WORD = Pattern.compile("[\\s'\"\\\\{]|^#|^//");

    private static final Set<String> PATTERN_OPTIONS = Set.of("stdout-file", "stderr-file", "tag-format", "rank-env");
    private static final Bytes SEPARATOR = Bytes.utf8(":");
    private static final Bytes END_OF_OPTIONS = Bytes.utf8("--");

    private final List<List<Bytes>> options;
    private final List<Bytes> command;

    /** Takes the words of each option before the first program, and all words from there on. */
    EachTemplate(List<List<Bytes>> options, List<Bytes> command) {
        this.options = options;
        this.command = command;
    }

    /** Returns a line of the file as one word, or as none if it is blank. */
    static List<Bytes> split(String line) {
        return line.isBlank() ? List.of() : List.of(Bytes.latin1(line));
    }

    static boolean hasField(List<Bytes> words) {
        return words.stream().anyMatch(word -> FIELDS.matcher(word.toLatin1()).find());
    }

    /** Returns the line with only those options that are the same for every job. */
    static JobLine withoutFields(JobLine job) {
        List<CommandLine> lines = new ArrayList<>();
        for (CommandLine line : job.lines()) {
            CommandLine.Builder fixed = CommandLine.builder();
            for (Option use : line.getOptions()) {
                if (use.getValuesList().stream().noneMatch(FIELDS.asPredicate())) {
                    fixed.addOption(use);
                }
            }
            lines.add(fixed.get());
        }
        return new JobLine(job.syntax(), lines, job.commands(), job.tuned(), job.derived());
    }

    /** Refuses a command that would be the same for every line. */
    void requireField() {
        if (!hasField(command) && options.stream().noneMatch(EachTemplate::hasField)) {
            throw new Refusal(
                    "--each is given, but the command has no {} for the line",
                    "Write it where the line belongs: muster run --each inputs.txt -n 2 ./solver {}");
        }
    }

    /** Refuses restart files that all jobs would watch, since one job could then go on from another's. */
    void requireOwnRestartFiles() {
        boolean ownFolder = options.stream()
                .anyMatch(option -> BatchArguments.nameOf(option).equals("wdir") && hasField(option));
        for (List<Bytes> option : options) {
            boolean absolute = option.getLast().toLatin1().matches("(?s)(-[^=]*=)?(/|\\.\\./).*");
            if (BatchArguments.nameOf(option).equals("snapshot-files")
                    && !hasField(option)
                    && (absolute || !ownFolder)) {
                throw new Refusal(
                        "every job of --each would watch the same --snapshot-files, and could go on from another's",
                        "Put {} or {line} into the pattern, or into --wdir.");
            }
        }
    }

    /** Returns the line as it must be written in this option's value to stand for itself, or refuses. */
    private static String asText(String line, List<Bytes> option) {
        String name = Syntax.nameOf(option.getFirst().toString());
        if (name.equals("restart-args")
                && option.getLast().toLatin1().contains(VALUE)
                && NO_PLAIN_WORD.matcher(line).find()) {
            throw new Refusal(
                    "'" + Bytes.latin1(line) + "' would not stay one word of --restart-args",
                    "Write {args} there in place of {}. It repeats the first arguments as they are.");
        }
        if (name.equals("snapshot-files")) {
            return line.replaceAll("[*?\\[]", "[$0]");
        }
        return PATTERN_OPTIONS.contains(name) ? line.replace("{", "{{") : line;
    }

    /** Returns the arguments of one job, or refuses. */
    List<Bytes> fill(Bytes line, long number) {
        List<Bytes> words = new ArrayList<>();
        for (List<Bytes> option : options) {
            String value = asText(line.toLatin1(), option);

            option.forEach(word -> words.add(fill(word, value, number)));
        }
        int start = words.size();
        boolean ambiguous = false;
        for (int i = 0; i < command.size(); i++) {
            Bytes word = fill(command.get(i), line.toLatin1(), number);
            boolean startsProgram = i == 0 || command.get(i - 1).equals(SEPARATOR);
            ambiguous |= !word.equals(command.get(i))
                    && (word.equals(SEPARATOR)
                            || (startsProgram
                                    && word.toLatin1().startsWith("-")
                                    && !command.get(i).toLatin1().startsWith("-")));
            words.add(word);
        }
        if (ambiguous && !command.getFirst().equals(END_OF_OPTIONS)) {
            if (command.contains(SEPARATOR)) {
                throw new Refusal(
                        "'" + line + "' would be read as an option, or as the ':' between programs",
                        "Change the line, or pass it in a variable with -x NAME={}.");
            }
            words.add(start, END_OF_OPTIONS);
        }
        return words;
    }

    /** In one pass, so that braces in the line stay as they are. */
    private static Bytes fill(Bytes word, String value, long number) {
        return Bytes.latin1(FIELDS.matcher(word.toLatin1())
                .replaceAll(field ->
                        field.group().equals(VALUE) ? Matcher.quoteReplacement(value) : Long.toString(number)));
    }
}
