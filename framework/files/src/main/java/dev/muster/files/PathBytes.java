package dev.muster.files;

import dev.muster.core.Bytes;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.function.IntPredicate;

/** File names as bytes, whatever the locale, and bytes as text that survives JSON. */
public final class PathBytes {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PathBytes() {}

    /** Keeps printable ASCII, and writes {@code %} and every other byte as {@code %XX}. */
    public static String escape(Bytes bytes) {
        return escape(bytes, c -> c >= ' ' && c <= '~' && c != '%');
    }

    private static String escape(Bytes bytes, IntPredicate plain) {
        StringBuilder text = new StringBuilder();
        for (byte b : bytes.toArray()) {
            if (plain.test(b)) {
                text.append((char) b);
            } else {
                text.append('%').append(HEX.toHexDigits(b));
            }
        }
        return text.toString();
    }

    /** The reverse of {@link #escape(Bytes)}. */
    public static Bytes unescape(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '%') {
                bytes.write(HexFormat.fromHexDigits(text, at + 1, at + 3));
                at += 2;
            } else if (c <= '~') {
                bytes.write(c);
            } else {
                throw new IllegalArgumentException("'" + text + "' is not ASCII");
            }
        }
        return Bytes.wrap(bytes.toByteArray());
    }

    /** Takes a name that is not empty as relative. A URI is the one way in which the JDK takes a path's own bytes. */
    public static Path resolve(Path root, Bytes name) {
        Path rooted = Path.of(URI.create("file:///" + escape(name, c -> c == '/')));
        return rooted.getNameCount() == 0 ? root : root.resolve(rooted.subpath(0, rooted.getNameCount()));
    }

    /** The reverse of {@link #resolve}. */
    public static Bytes ofRelative(Path path) {
        StringJoiner steps = new StringJoiner("/");
        path.forEach(step -> steps.add(lastName(Path.of("/").resolve(step)).toLatin1()));
        return Bytes.latin1(steps.toString());
    }

    /** The last step of a path. */
    public static Bytes lastName(Path path) {
        String raw = path.toUri().getRawPath();
        int end = raw.endsWith("/") ? raw.length() - 1 : raw.length();
        return unescape(raw.substring(raw.lastIndexOf('/', end - 1) + 1, end));
    }
}
