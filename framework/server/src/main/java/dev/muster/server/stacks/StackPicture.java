package dev.muster.server.stacks;

import dev.muster.runtime.stacks.JobStacks;
import dev.muster.runtime.stacks.StackTree;
import dev.muster.stacks.StackFrame;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws merged stacks as SVG: a box for each branch, below the box that calls it, and the odd ones at the left. */
final class StackPicture {
    private static final double CHARACTER = 7.9;
    private static final int LINE = 18;
    private static final int PADDING = 8;
    private static final int GAP = 24;
    private static final int MAX_COLUMNS = 72;
    private static final String STYLE = """
            text { font: 13px monospace; fill: #1a1a1a; white-space: pre }
            .ranks, .title { font-weight: bold }
            .title { font-size: 16px }
            .library { fill: #0b4f9e }
            .motion { font-style: italic }
            rect { fill: #f3f3f3; stroke: #777 }
            rect.page { fill: white; stroke: none }
            rect.stuck { fill: #fde2de; stroke: #b3261e }
            rect.busy { fill: #fff3cf; stroke: #9a6b00 }
            rect.moving { fill: #e0f3e2; stroke: #2b7a37 }
            path { fill: none; stroke: #777; stroke-width: 1.5 }
            """;

    private record Row(String text, String style) {}

    /** {@code span} and {@code depth} measure it together with all that hangs below it. */
    private record Box(List<Row> rows, String style, List<Box> below, int width, int span, int depth) {
        static Box of(List<Row> rows, String style, List<Box> below) {
            int width = rows.stream()
                            .mapToInt(row -> widthOf(shorten(row.text)))
                            .max()
                            .orElse(0)
                    + 2 * PADDING;
            int deepest =
                    below.stream().mapToInt(box -> 2 * GAP + box.depth).max().orElse(0);
            return new Box(rows, style, below, width, Math.max(width, spanOf(below)), heightOf(rows) + deepest);
        }
    }

    private final XMLStreamWriter svg;

    private StackPicture(XMLStreamWriter svg) {
        this.svg = svg;
    }

    static String of(String id, List<JobStacks> jobs) {
        StringWriter text = new StringWriter();
        try {
            new StackPicture(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text)).write(id, jobs);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private void write(String id, List<JobStacks> jobs) throws XMLStreamException {
        List<List<Box>> roots = jobs.stream().map(StackPicture::rootsOf).toList();
        List<List<Row>> captions = jobs.stream().map(job -> captionOf(id, job)).toList();
        int width = 0;
        int height = GAP;
        for (int i = 0; i < jobs.size(); i++) {
            int widest = captions.get(i).stream()
                    .mapToInt(row -> widthOf(row.text))
                    .max()
                    .orElse(0);
            width = Math.max(width, 2 * GAP + Math.max(spanOf(roots.get(i)), widest * 5 / 4));
            height += heightOf(captions.get(i)) + depthOf(roots.get(i)) + GAP;
        }
        open("svg", "xmlns", "http://www.w3.org/2000/svg", "width", width, "height", height);
        element("title", "Stacks of job " + id);
        element("style", STYLE);
        element("rect", "", "class", "page", "width", "100%", "height", "100%");
        int top = GAP;
        for (int i = 0; i < jobs.size(); i++) {
            for (Row row : captions.get(i)) {
                element("text", row.text, "class", row.style, "x", GAP, "y", top + LINE / 2);
                top += LINE;
            }
            top += 2 * PADDING;
            int left = GAP;
            for (Box root : roots.get(i)) {
                draw(root, left, top);
                left += root.span + GAP;
            }
            top += depthOf(roots.get(i)) + GAP;
        }
        svg.writeEndDocument();
        svg.close();
    }

    private static List<Row> captionOf(String id, JobStacks job) {
        List<Row> rows = new ArrayList<>(List.of(new Row("job " + id + ": " + job.summary(), "title")));
        job.remarks()
                .forEach(remark ->
                        remark.replace("\n", "\n  ").lines().forEach(line -> rows.add(new Row(line, "remark"))));
        return rows;
    }

    private static List<Box> rootsOf(JobStacks job) {
        StackTree tree = job.tree();
        return (tree.frames().isEmpty() ? tree.branches() : List.of(tree))
                .stream().map(root -> boxOf(job, root)).toList();
    }

    private static Box boxOf(JobStacks job, StackTree tree) {
        List<Row> rows = new ArrayList<>(List.of(new Row(job.describe(tree.ranks()), "ranks")));
        List<String> lines = tree.lines();
        for (int i = 0; i < lines.size(); i++) {
            boolean inLibrary =
                    i < tree.frames().size() && tree.frames().get(i).role() == StackFrame.Role.COMMUNICATION;
            rows.add(new Row(lines.get(i), inLibrary ? "library" : "frame"));
        }
        JobStacks.describe(tree.ends())
                .replace("; ", "\n")
                .lines()
                .forEach(words -> rows.add(new Row(words, "motion")));
        return Box.of(
                rows,
                tree.ends().isEmpty()
                        ? "shared"
                        : Collections.min(tree.ends().keySet()).word(),
                tree.branches().stream().map(branch -> boxOf(job, branch)).toList());
    }

    private void draw(Box box, int left, int top) throws XMLStreamException {
        int x = left + (box.span - box.width) / 2;
        int bottom = top + heightOf(box.rows);
        element("rect", "", "class", box.style, "x", x, "y", top, "width", box.width, "height", bottom - top, "rx", 5);
        int y = top + PADDING;
        for (Row row : box.rows) {
            open("text", "class", row.style, "x", x + PADDING, "y", y + LINE * 3 / 4);
            if (row.text.length() > MAX_COLUMNS) {
                element("title", row.text);
            }
            svg.writeCharacters(printable(shorten(row.text)));
            svg.writeEndElement();
            y += LINE;
        }
        int next = left + (box.span - spanOf(box.below)) / 2;
        for (Box callee : box.below) {
            String line =
                    "M" + (left + box.span / 2) + " " + bottom + "v" + GAP + "H" + (next + callee.span / 2) + "v" + GAP;
            element("path", "", "d", line);
            draw(callee, next, bottom + 2 * GAP);
            next += callee.span + GAP;
        }
    }

    /** The attributes are names and values in turn. */
    private void open(String name, Object... attributes) throws XMLStreamException {
        svg.writeStartElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            svg.writeAttribute(attributes[i].toString(), attributes[i + 1].toString());
        }
    }

    private void element(String name, String text, Object... attributes) throws XMLStreamException {
        open(name, attributes);
        svg.writeCharacters(printable(text));
        svg.writeEndElement();
    }

    /** XML has no way to write these characters. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\n]]", "?");
    }

    /** The end stays, since it holds the file and the line. */
    private static String shorten(String text) {
        return text.length() <= MAX_COLUMNS
                ? text
                : text.substring(0, MAX_COLUMNS / 2 - 1) + "…" + text.substring(text.length() - MAX_COLUMNS / 2);
    }

    private static int widthOf(String text) {
        return (int) Math.ceil(text.length() * CHARACTER);
    }

    private static int heightOf(List<Row> rows) {
        return rows.size() * LINE + 2 * PADDING;
    }

    private static int spanOf(List<Box> boxes) {
        return Math.max(0, boxes.stream().mapToInt(box -> box.span + GAP).sum() - GAP);
    }

    private static int depthOf(List<Box> boxes) {
        return boxes.stream().mapToInt(Box::depth).max().orElse(0);
    }
}
