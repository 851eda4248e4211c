package dev.muster.dialect;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.core.text.ProblemAndRemedy;
import java.util.ArrayList;
import java.util.List;

/** Command lines as text. */
public final class ShellWords {
    private static final String NO_BREAK_SPACE = Bytes.utf8("\u00A0").toLatin1();

    private ShellWords() {}

    /** Returns a line that bash reads as these words, whatever bytes they hold. */
    public static String join(List<Bytes> words) {
        List<String> quoted = new ArrayList<>();
        for (Bytes word : words) {
            quoted.add(quote(word));
        }
        return String.join(" ", quoted);
    }

    private static String quote(Bytes word) {
        String text = word.toString();
        if (text.matches("[\\w./+:@=,%^-]+")) {
            return text;
        }
        if (Bytes.utf8(text).equals(word) && !text.matches("(?s).*\\p{Cc}.*")) {
            return "'" + text.replace("'", "'\\''") + "'";
        }
        StringBuilder escaped = new StringBuilder("$'");
        for (char next : word.toLatin1().toCharArray()) {
            boolean plain = next >= ' ' && next <= '~' && next != '\'' && next != '\\';
            escaped.append(plain ? String.valueOf(next) : "\\%03o".formatted((int) next));
        }
        return escaped.append('\'').toString();
    }

    /**
     * Splits at spaces, with a shell's quotes and backslashes and none of its expansions. {@code #} and {@code //} start comments.
     *
     * @param text one character per byte, as {@link TextFile#readLatin1} gives it
     */
    public static List<Bytes> split(String text) {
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

    /** The same for a line from {@link TextFile#readLatin1}, which a refusal names. */
    public static List<Bytes> split(TextFile.Line line) {
        try {
            return split(line.text());
        } catch (Refusal refusal) {
            ProblemAndRemedy why = ProblemAndRemedy.of(refusal.getMessage());
            throw line.refusal(why.problem(), why.remedy());
        }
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
