package dev.muster.client.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.ByteBuffer;
import org.slf4j.Logger;

/**
 * The library's jar has slf4j under another name, so that it cannot clash with an application's. Plug-ins are compiled
 * against the real name, so their classes get the same renaming as they are loaded.
 */
final class Slf4jRenaming {
    /** In pieces, or the build would rename this text too. */
    private static final String REAL = String.join(".", "org", "slf4j");

    private static final String RENAMED = Logger.class.getPackageName();

    /** The magic number and the version come before the constants' count. */
    private static final int POOL_OFFSET = 8;

    private Slf4jRenaming() {}

    /** Whether this is one of slf4j's packages, by its real name. */
    static boolean covers(String packageName) {
        return (packageName + ".").startsWith(REAL + ".");
    }

    static boolean isRenamed(String packageName) {
        return (packageName + ".").startsWith(RENAMED + ".");
    }

    static byte[] apply(byte[] classFile) {
        return rename(classFile, REAL, RENAMED);
    }

    /** A class file names types only in its constants, and refers to those by number, so nothing else changes. */
    static byte[] rename(byte[] classFile, String from, String to) {
        String oldPrefix = from.replace('.', '/') + "/";
        String newPrefix = to.replace('.', '/') + "/";
        ByteBuffer in = ByteBuffer.wrap(classFile).position(POOL_OFFSET);
        ByteArrayOutputStream out = new ByteArrayOutputStream(classFile.length);
        int copied = 0;
        for (int left = in.getChar() - 1; left > 0; left--) {
            int tag = in.get();
            int start = in.position();
            if (tag == PoolEntry.TAG_UTF8) {
                byte[] text = new byte[in.getChar()];
                in.get(text);
                byte[] renamed = new String(text, ISO_8859_1)
                        .replace(oldPrefix, newPrefix)
                        .getBytes(ISO_8859_1);
                out.write(classFile, copied, start - copied);
                out.write(renamed.length >> Byte.SIZE);
                out.write(renamed.length);
                out.writeBytes(renamed);
                copied = in.position();
            } else {
                in.position(start + sizeOf(tag));
                // These take two places in the pool.
                left -= tag == PoolEntry.TAG_LONG || tag == PoolEntry.TAG_DOUBLE ? 1 : 0;
            }
        }
        out.write(classFile, copied, classFile.length - copied);
        return out.toByteArray();
    }

    private static int sizeOf(int tag) {
        return switch (tag) {
            case PoolEntry.TAG_CLASS,
                    PoolEntry.TAG_STRING,
                    PoolEntry.TAG_METHOD_TYPE,
                    PoolEntry.TAG_MODULE,
                    PoolEntry.TAG_PACKAGE -> 2;
            case PoolEntry.TAG_METHOD_HANDLE -> 3;
            case PoolEntry.TAG_LONG, PoolEntry.TAG_DOUBLE -> 8;
            default -> 4;
        };
    }
}
