package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.ras.HostSyntax;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Open MPI's app file: on each line, one program with its options. */
public final class AppFile {
    static final Option OPTION = Syntax.option("app", "FILE", "File with one program and its options on each line.");

    private static final String FORM = "Write lines such as '-n 2 --host a ./prog \"an argument\"'.";
    private static final String NO_BREAK_SPACE = Bytes.utf8("\u00A0").toLatin1();

    /** Spellings of the options that belong to one program. */
    private static final List<List<String>> PER_PROGRAM =
            List.of(PlacementOption.RANKS.spellings(), PlacementOption.HOSTFILE.spellings(), List.of("wdir", "wd"));

    private AppFile() {}

    /** Returns the job of the file's programs, with the options of the command line added to theirs. */
    static JobLine read(Syntax syntax, String file, CommandLine typed) {
        JobLine job = new JobLine(syntax, new ArrayList<>(), new ArrayList<>());
        List<Option> inherited = new ArrayList<>(List.of(typed.getOptions()));
        for (TextFile.Line line : TextFile.readLatin1("app file", file)) {
            try {
                addProgram(job, words(line.text()), inherited);
            } catch (Refusal refusal) {
                String[] problemAndRemedy = refusal.getMessage().split("\n", 2);
                throw line.refusal(problemAndRemedy[0], problemAndRemedy[1]);
            }
        }
        if (job.commands().isEmpty()) {
            throw new Refusal("the app file " + file + " names no program", FORM);
        }
        return job;
    }

    private static void addProgram(JobLine job, List<Bytes> words, List<Option> inherited) {
        if (words.isEmpty()) {
            return;
        }
        Syntax.Parsed parsed = job.syntax().parse(words);
        List<CommandLine> own = List.of(parsed.line());
        if (Syntax.has(own, OPTION.getKey())) {
            throw new Refusal("an app file cannot name another", "Copy its lines into this one.");
        }
        if (parsed.length() == words.size()) {
            throw new Refusal("no program follows the options", FORM);
        }
        // Bad values are refused here, while their line is known.
        String hosts = PlacementOptions.request(own).programs().getFirst().hosts();
        if (hosts != null) {
            HostSyntax.parseOption(hosts);
        }
        CommandLine.Builder all = CommandLine.builder();
        inherit(inherited, own).forEach(all::addOption);
        parsed.line().iterator().forEachRemaining(all::addOption);
        job.lines().add(all.get());
        job.commands().add(words.subList(parsed.length(), words.size()));
    }

    /** Returns the typed options that a line gets, and removes those that the job needs only once. */
    private static List<Option> inherit(List<Option> inherited, List<CommandLine> own) {
        List<Option> given = new ArrayList<>();
        for (Iterator<Option> options = inherited.iterator(); options.hasNext(); ) {
            Option option = options.next();
            List<String> spellings = PER_PROGRAM.stream()
                    .filter(names -> names.contains(option.getKey()))
                    .findFirst()
                    .orElse(List.of());
            if (!spellings.isEmpty() || option.getKey().equals("env")) {
                if (!Syntax.has(own, spellings.toArray(new String[0]))) {
                    given.add(option);
                }
            } else if (!PlacementOption.HOSTS.spellings().contains(option.getKey())
                    || !PlacementOption.HOSTS.isIn(own)) {
                // Slots of --host add up, and later programs that name no hosts share these.
                given.add(option);
                options.remove();
            }
        }
        return given;
    }

    /** Splits at spaces, with a shell's quotes and backslashes and none of its expansions. */
    public static List<Bytes> words(String text) {
        List<Bytes> words = new ArrayList<>();
        int at = 0;
        while (at < text.length() && !text.startsWith("#", at) && !startsSlashComment(text, at)) {
            if (spaceAt(text, at) > 0) {
                at += spaceAt(text, at);
                continue;
            }
            StringBuilder word = new StringBuilder();
            char quote = 0;
            while (at < text.length() && (quote != 0 || spaceAt(text, at) == 0)) {
                char next = text.charAt(at++);
                if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
                    quote = quote == 0 ? next : 0;
                } else if (next == '\\' && quote != '\'' && at == text.length()) {
                    throw new Refusal("the line ends in a backslash", "Write each program on one line.");
                } else if (next == '\\' && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(text.charAt(at)) >= 0))) {
                    word.append(text.charAt(at++));
                } else {
                    word.append(next);
                }
            }
            if (quote != 0) {
                throw new Refusal("a " + quote + " is not closed", "Close it, or put a backslash before it.");
            }
            words.add(Bytes.latin1(word.toString()));
        }
        return words;
    }

    /** Further along the line, two slashes with more after them are a path. */
    private static boolean startsSlashComment(String text, int at) {
        return text.startsWith("//", at) && (at == 0 || at + 2 == text.length() || spaceAt(text, at + 2) > 0);
    }

    /** Returns the length of the space that starts there, or 0. */
    private static int spaceAt(String text, int at) {
        if (text.startsWith(NO_BREAK_SPACE, at)) {
            return NO_BREAK_SPACE.length();
        }
        return text.charAt(at) == ' ' || text.charAt(at) == '\t' ? 1 : 0;
    }
}
