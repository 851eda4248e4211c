package dev.muster.dist;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** All of an installation's jars as one, uncompressed: the JVM spends most of a millisecond on each jar that it opens. */
final class JoinedJar {

    private JoinedJar() {}

    static void write(List<Path> jars, Path joined) throws IOException {
        Set<String> written = new HashSet<>();
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(joined)))) {
            for (Path jar : jars) {
                try (ZipFile in = new ZipFile(jar.toFile())) {
                    for (ZipEntry entry : Collections.list(in.entries())) {
                        String name = entry.getName();
                        if (!entry.isDirectory() && !name.startsWith("META-INF/") && written.add(name)) {
                            byte[] content = in.getInputStream(entry).readAllBytes();
                            store(
                                    out,
                                    name,
                                    switch (name) {
                                        case "default.properties" -> forThisPlatform(content);
                                        case "org/apache/felix/framework/util/SecureAction.class" ->
                                            withoutUnsafe(content);
                                        default -> content;
                                    });
                        }
                    }
                }
            }
        }
    }

    /** Felix parses this file at each start, and most of it is about Java 6 to 8 and other systems. */
    private static byte[] forThisPlatform(byte[] content) throws IOException {
        Properties defaults = new Properties();
        defaults.load(new ByteArrayInputStream(content));
        defaults.keySet()
                .removeIf(key -> key.toString().matches("jre-.*|ee(cap)?-1.*|felix.native.(?!.*(linux|x86-64)).*"));
        ByteArrayOutputStream trimmed = new ByteArrayOutputStream();
        defaults.store(trimmed, null);
        return trimmed.toByteArray();
    }

    /**
     * Felix tries sun.misc.Unsafe for its URL handlers, which are off. The launcher script denies it that, but only after
     * 20 ms of reflection. A name of the same length that no class has makes it give up at once, as on a JDK without it.
     */
    private static byte[] withoutUnsafe(byte[] classFile) {
        return new String(classFile, ISO_8859_1)
                .replace("sun.misc.Unsafe", "sun.misc.Absent")
                .getBytes(ISO_8859_1);
    }

    private static void store(ZipOutputStream out, String name, byte[] content) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(content);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(content);
    }
}
