package dev.muster.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Keeps the name of a file in a string, whatever its bytes. Each byte that is not part of UTF-8 text becomes the lone surrogate
 * U+DC00 plus its value, which no text has.
 */
public final class FileNames {
    private static final int ESCAPE = 0xDC00;
    private static final int FIRST = ESCAPE + 0x80;
    private static final int LAST = ESCAPE + 0xFF;

    private FileNames() {}

    public static String decode(byte[] name) {
        String text = new String(name, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(name);
        CharBuffer out = CharBuffer.allocate(name.length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    /** The inverse of {@link #decode}. */
    public static byte[] encode(String name) {
        if (isText(name)) {
            return name.getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int point : name.codePoints().toArray()) {
            if (isEscape(point)) {
                bytes.write(point - ESCAPE);
            } else {
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    /** Whether the name is UTF-8 throughout, so that {@link java.io.File} finds it. */
    private static boolean isText(String name) {
        for (int at = 0; at < name.length(); at = name.offsetByCodePoints(at, 1)) {
            if (isEscape(name.codePointAt(at))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isEscape(int point) {
        return point >= FIRST && point <= LAST;
    }

    public static InputStream newInputStream(String name) throws IOException {
        try {
            return isText(name) ? new FileInputStream(name) : Files.newInputStream(path(name));
        } catch (NoSuchFileException e) {
            throw new IOException(name + " (No such file or directory)", e);
        }
    }

    public static OutputStream newOutputStream(String name) throws IOException {
        return isText(name) ? new FileOutputStream(name) : Files.newOutputStream(path(name));
    }

    /** Returns the file of that name. A URI is the one way to give Java the bytes of a path. */
    public static Path path(String name) {
        StringBuilder uri = new StringBuilder(name.startsWith("/") ? "file://" : "file:///proc/self/cwd/");
        for (byte next : encode(name)) {
            uri.append(next == '/' ? "/" : "%" + HexFormat.of().toHexDigits(next));
        }
        return Path.of(URI.create(uri.toString()));
    }
}
