package dev.muster.dialect.mpiexec;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.ShellWords;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/**
 * The file of {@code -configfile}, in which a line's end stands for the ":" between programs. A line that ends in a backslash goes on,
 * and one without a program has options for the whole job.
 */
public enum ConfigFile {
    /** White space divides words, and quotes are ordinary characters. */
    PLAIN,
    /** Words are written as in a shell. */
    QUOTED;

    private static final String KIND = "configuration file";
    private static final Bytes SEPARATOR = Bytes.utf8(":");

    /** Returns the rule of {@code -configfile}. */
    public Rule rule(String spelling) {
        return Rule.option(spelling)
                .takes("FILE")
                .honoured("The file's options and programs, as with --app.", (use, request) -> {
                    if (!read(request.fileToRead(KIND, use.text()), request)) {
                        throw new Refusal(
                                "the file has no option and no program", "Write lines such as '-n 2 ./prog'.");
                    }
                });
    }

    /** Reads the file, and returns whether it says anything. */
    public boolean read(String file, Request request) {
        List<TextFile.Line> lines = TextFile.readLatin1(KIND, file);
        List<Bytes> words = new ArrayList<>();
        for (TextFile.Line line : lines) {
            boolean goesOn = line.text().endsWith("\\");
            String text = line.text().substring(0, line.text().length() - (goesOn ? 1 : 0));
            words.addAll(words(new TextFile.Line(line.file(), line.number(), text)));
            if (!goesOn || line.equals(lines.getLast())) {
                readPrograms(words, request.onBehalfOf(line));
                words = new ArrayList<>();
            }
        }
        return !lines.isEmpty();
    }

    private List<Bytes> words(TextFile.Line line) {
        if (this == QUOTED) {
            return ShellWords.split(line);
        }
        List<Bytes> words = new ArrayList<>();
        StringTokenizer tokens =
                new StringTokenizer(line.text().replace(Bytes.utf8("\u00A0").toLatin1(), " "));
        while (tokens.hasMoreTokens()) {
            words.add(Bytes.latin1(tokens.nextToken()));
        }
        return words;
    }

    private static void readPrograms(List<Bytes> words, Request request) {
        List<Bytes> rest = words;
        while (!rest.isEmpty()) {
            int end = rest.contains(SEPARATOR) ? rest.indexOf(SEPARATOR) : rest.size();
            List<Bytes> one = rest.subList(0, end);
            if (request.namesProgram(one)) {
                request.readProgram(one);
            } else {
                request.read(one);
            }
            rest = rest.subList(Math.min(end + 1, rest.size()), rest.size());
        }
    }
}
