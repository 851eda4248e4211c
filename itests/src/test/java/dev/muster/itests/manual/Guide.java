package dev.muster.itests.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The commands of a page. docs/internals/testing.md describes the comments that it reads. */
final class Guide {
    private static final Pattern COMMENT = Pattern.compile("<!-- ([a-z ]+?)(?:: (.+))? -->");
    private static final String FENCE = "```";
    private static final String PROMPT = "$ ";

    private final List<String> lines;
    private final List<Step> steps = new ArrayList<>();
    private boolean needsSlurm;

    // What the comments say of the next block.
    private Optional<String> file = Optional.empty();
    private final List<Pattern> varying = new ArrayList<>();
    private boolean anyOrder;
    private boolean notRun;

    Guide(String page) {
        lines = page.lines().toList();
        int at = 0;
        while (at < lines.size()) {
            String text = lines.get(at).strip();
            if (text.startsWith("<!--")) {
                readComment(at, text);
            }
            at = text.startsWith(FENCE) ? readBlock(at) : at + 1;
        }
    }

    List<Step> steps() {
        return steps;
    }

    boolean needsSlurm() {
        return needsSlurm;
    }

    private void readComment(int at, String text) {
        Matcher comment = COMMENT.matcher(text);
        String kind = comment.matches() ? comment.group(1) + (comment.group(2) == null ? "" : ":") : "";
        switch (kind) {
            case "needs slurm" -> needsSlurm = true;
            case "test:" -> steps.add(Step.hidden(at + 1, comment.group(2)));
            case "file:" -> file = Optional.of(comment.group(2));
            case "varies:" -> varying.add(Pattern.compile(comment.group(2)));
            case "any order" -> anyOrder = true;
            case "not run:" -> notRun = true;
            default -> throw mistake(at, "this comment means nothing to the test");
        }
    }

    /** Returns the index of the line after the block. */
    private int readBlock(int start) {
        int length = lines.subList(start + 1, lines.size()).indexOf(FENCE);
        if (length < 0 || !lines.get(start).startsWith(FENCE)) {
            throw mistake(start, "a block must start and end at the left margin");
        }
        int end = start + 1 + length;
        if (file.isPresent()) {
            String text = String.join("\n", lines.subList(start + 1, end));
            steps.add(Step.hidden(start + 1, "cat >" + file.get() + " <<'END_OF_BLOCK'\n" + text + "\nEND_OF_BLOCK"));
        } else if (!notRun) {
            if (!lines.get(start).equals(FENCE + "console")
                    || !lines.get(start + 1).startsWith(PROMPT)) {
                throw mistake(start, "a block must be a console with commands, a file, or say why it is not run");
            }
            readCommands(start + 1, end);
        }
        file = Optional.empty();
        varying.clear();
        anyOrder = false;
        notRun = false;
        return end + 1;
    }

    private void readCommands(int start, int end) {
        int at = start;
        while (at < end) {
            int first = at;
            while (lines.get(at).endsWith("\\")) {
                at++;
            }
            int firstOutput = ++at;
            while (at < end && !lines.get(at).startsWith(PROMPT)) {
                at++;
            }
            steps.add(new Step(
                    first + 1,
                    String.join("\n", lines.subList(first, firstOutput)).substring(PROMPT.length()),
                    Optional.of(lines.subList(firstOutput, at)),
                    anyOrder,
                    List.copyOf(varying),
                    lines.get(at).equals(PROMPT + "echo $?")));
        }
    }

    private static IllegalArgumentException mistake(int at, String what) {
        return new IllegalArgumentException("line " + (at + 1) + ": " + what);
    }
}
