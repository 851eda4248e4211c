package dev.muster.dist;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * All of an installation's jars as one, uncompressed: the JVM spends most of a millisecond on each jar that it opens. Only
 * Felix is changed on the way.
 */
final class JoinedJar {

    private JoinedJar() {}

    static void write(List<Path> jars, Path joined) throws IOException {
        Set<String> written = new HashSet<>();
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(joined)))) {
            for (Path jar : jars) {
                Map<String, byte[]> entries = entries(jar);
                if (jar.endsWith(LibFolder.FELIX + ".jar")) {
                    FelixPatch.applyAll(entries);
                }
                for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                    if (written.add(entry.getKey())) {
                        store(out, entry.getKey(), entry.getValue());
                    }
                }
            }
        }
    }

    /** Returns the jar's classes and resources. */
    static Map<String, byte[]> entries(Path jar) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        try (ZipFile in = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(in.entries())) {
                if (!entry.isDirectory() && !entry.getName().startsWith("META-INF/")) {
                    entries.put(entry.getName(), in.getInputStream(entry).readAllBytes());
                }
            }
        }
        return entries;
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
