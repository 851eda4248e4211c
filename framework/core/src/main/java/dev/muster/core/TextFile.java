package dev.muster.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.text.FileNames;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/** Reads the files that users write by hand, the same way whatever editor saved them. */
public final class TextFile {
    public static final int MAX_BYTES = 128 << 20;

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** A line that says something: neither blank nor a comment, and with no space at its ends. */
    public record Line(String file, int number, String text) {
        /** The text before any {@code #}, for formats whose values cannot hold one. */
        public String uncommented() {
            int comment = text.indexOf('#');
            return comment < 0 ? text : text.substring(0, comment).strip();
        }

        public String place() {
            return file + ", line " + number;
        }

        public Refusal refusal(String problem, String remedy) {
            return new Refusal(place() + ": " + problem, remedy);
        }
    }

    private TextFile() {}

    /**
     * Returns the file's lines.
     *
     * @param kind what the user would call the file, such as "hostfile"
     */
    public static List<Line> read(String kind, String file) {
        return lines(
                file, content(kind, file, UTF_8).replace(BYTE_ORDER_MARK, "").replace('\u00A0', ' '));
    }

    /** Returns the lines with one character per byte, for a file whose words must reach a program unchanged. */
    public static List<Line> readLatin1(String kind, String file) {
        return lines(
                file,
                content(kind, file, ISO_8859_1)
                        .replace(Bytes.utf8(BYTE_ORDER_MARK).toLatin1(), ""));
    }

    private static List<Line> lines(String file, String content) {
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String raw : content.lines().toList()) {
            number++;
            String text = raw.strip();
            if (!text.isEmpty() && !text.startsWith("#")) {
                lines.add(new Line(file, number, text));
            }
        }
        return lines;
    }

    private static String content(String kind, String file, Charset charset) {
        byte[] bytes;
        try (InputStream in = FileNames.newInputStream(file)) {
            // Buffered, because a bare FileInputStream would seek, which a pipe such as <(...) cannot.
            bytes = new BufferedInputStream(in).readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new Refusal(
                    "cannot read the " + kind + " " + e.getMessage(), "Check the path and the file's permissions.");
        }
        if (bytes.length > MAX_BYTES) {
            throw new Refusal(
                    "the " + kind + " " + file + " is larger than the limit of " + (MAX_BYTES >> 20) + " MiB",
                    "Check that this is the file you meant.");
        }
        String content = new String(bytes, charset);
        if (content.indexOf('\0') >= 0) {
            throw new Refusal("the " + kind + " " + file + " is not UTF-8 text", "Save it as plain UTF-8 text.");
        }
        return content;
    }
}
