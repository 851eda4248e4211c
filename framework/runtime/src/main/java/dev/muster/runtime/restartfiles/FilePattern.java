package dev.muster.runtime.restartfiles;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern of {@code --snapshot-files}. It matches names, which are paths relative to its {@link #base}. A folder that
 * matches stands for every file below it.
 */
public final class FilePattern {
    private static final String RANK = "{rank}";
    private static final String WILDCARDS = "(?s).*[*?\\[].*";

    private final String text;
    private final String base;
    private final List<String> steps;
    private final List<Pattern> matchers = new ArrayList<>();

    /** Refuses a pattern that is malformed. */
    public FilePattern(String text) {
        this.text = text;
        List<String> all = new ArrayList<>(List.of(text.split("/", -1)));
        all.removeIf(step -> step.isEmpty() || step.equals("."));
        int fixed = 0;
        if (text.startsWith("/") || all.contains("..")) {
            while (fixed < all.size() - 1 && isLiteral(all.get(fixed))) {
                fixed++;
            }
        }
        base = (text.startsWith("/") ? "/" : "") + String.join("/", all.subList(0, fixed));
        steps = List.copyOf(all.subList(fixed, all.size()));
        if (steps.isEmpty() || steps.contains("..")) {
            throw refusal("names no file", "Name the files that the program writes, as in 'restart.*'.");
        }
        if (text.indexOf('\uFFFD') >= 0) {
            throw refusal("is not UTF-8 text", "Name the files in UTF-8.");
        }
        if (text.contains("**") || text.indexOf(RANK) != text.lastIndexOf(RANK)) {
            throw refusal("has ** or a second " + RANK, "Write * for each level of folders, and " + RANK + " once.");
        }
        steps.forEach(step -> matchers.add(compile(step)));
    }

    private static boolean isLiteral(String step) {
        return !step.matches(WILDCARDS) && !step.contains("{");
    }

    private Pattern compile(String step) {
        // As in a shell, a wildcard does not match a leading dot.
        StringBuilder regex = new StringBuilder(step.startsWith(".") ? "" : "(?!\\.)");
        for (int at = 0; at < step.length(); ) {
            int next = step.codePointAt(at);
            int end = at + Character.charCount(next);
            if (step.startsWith(RANK, at)) {
                regex.append(at > 0 && step.charAt(at - 1) == '*' ? "(?<![0-9])" : "")
                        .append("([0-9]{1,9})(?![0-9])");
                end = at + RANK.length();
            } else if (next == '{') {
                throw refusal("has braces other than " + RANK, "Give --snapshot-files once for each name.");
            } else if (next == '[') {
                end = step.indexOf(']', at + 2) + 1;
                if (end == 0) {
                    throw refusal("has a [ that is not closed", "Close it, or write [[] for the character itself.");
                }
                String set = step.substring(at + 1, end - 1).replaceAll("[\\\\\\[\\]&]", "\\\\$0");
                regex.append('[').append(set.replaceFirst("^!", "^")).append(']');
            } else {
                regex.append(next == '*' ? ".*" : next == '?' ? "." : Pattern.quote(Character.toString(next)));
            }
            at = end;
        }
        try {
            return Pattern.compile(regex.toString(), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw refusal("has a [...] that is empty or runs backwards", "Write it as in [0-9].");
        }
    }

    private Refusal refusal(String fault, String remedy) {
        return new Refusal("the pattern '" + text + "' of --snapshot-files " + fault, remedy);
    }

    /** The folder from which its names start. It is empty, or relative, for one that starts in the working folder. */
    public String base() {
        return base;
    }

    public boolean matches(String name) {
        String[] parts = name.split("/", -1);
        return parts.length >= steps.size() && agrees(parts);
    }

    /** Whether a file in or below this folder could match. */
    public boolean leadsThrough(String folder) {
        return folder.isEmpty() || agrees(folder.split("/", -1));
    }

    /** Whether the pattern names a folder below this one, on the way to its files. */
    public boolean namesFolderIn(String folder) {
        return leadsThrough(folder) && (folder.isEmpty() ? 0 : folder.split("/", -1).length) < steps.size() - 1;
    }

    private boolean agrees(String[] parts) {
        for (int i = 0; i < Math.min(parts.length, steps.size()); i++) {
            if (!matchers.get(i).matcher(parts[i]).matches()) {
                return false;
            }
        }
        return true;
    }

    boolean isPerRank() {
        return text.contains(RANK);
    }

    /** Returns the number that stands for the rank in a name that matches, or 0 if the pattern has none. */
    int rankIn(String name) {
        String[] parts = name.split("/", -1);
        for (int i = 0; i < steps.size(); i++) {
            Matcher found = matchers.get(i).matcher(parts[i]);
            if (found.groupCount() > 0 && found.matches()) {
                return Integer.parseInt(found.group(1));
            }
        }
        return 0;
    }

    /** Returns a name that matches without the number of its rank, so that it is the same for the files of one step. */
    String withoutRank(String name) {
        String[] parts = name.split("/", -1);
        for (int i = 0; i < steps.size(); i++) {
            Matcher found = matchers.get(i).matcher(parts[i]);
            if (found.groupCount() > 0 && found.matches()) {
                parts[i] = parts[i].substring(0, found.start(1)) + RANK + parts[i].substring(found.end(1));
            }
        }
        return String.join("/", parts);
    }

    /** Whether a name that matches was foreseen one by one, so that the pattern tells when a set is complete. */
    boolean spellsOut(String name) {
        return isPerRank() || (steps.stream().allMatch(FilePattern::isLiteral) && name.equals(String.join("/", steps)));
    }

    @Override
    public String toString() {
        return text;
    }
}
