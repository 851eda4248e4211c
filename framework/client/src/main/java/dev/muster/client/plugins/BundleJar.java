package dev.muster.client.plugins;

import dev.muster.core.Provides;
import dev.muster.mca.ComponentInfo;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

/** A bundle's headers and content. It reads through no NIO channel, which a rank's interrupted thread would close. */
final class BundleJar {
    private static final String CAPABILITIES = "Provide-Capability";
    private static final String CLASS_PATH = "Bundle-ClassPath";
    private static final String IMPORTS = "Import-Package";

    private final File file;

    /** It stays open for as long as the process may need a class. */
    private final JarFile jar;

    private final List<HeaderClause> imports;
    private final List<HeaderClause> exports;

    /** The entries of its class path, each of which gives a file's bytes by name. */
    private final List<Function<String, Optional<byte[]>>> roots = new ArrayList<>();

    BundleJar(File file) throws IOException {
        this.file = file;
        jar = new JarFile(file, false, ZipFile.OPEN_READ, Runtime.version());
        imports = HeaderClause.parse(header(jar, IMPORTS));
        exports = HeaderClause.parse(header(jar, "Export-Package"));
        String classPath = header(jar, CLASS_PATH);
        for (HeaderClause clause : HeaderClause.parse(classPath.isBlank() ? "." : classPath)) {
            String root = clause.name().replaceAll("^/|/$", "");
            JarEntry entry = jar.getJarEntry(root);
            if (entry != null && !entry.isDirectory()) {
                Map<String, byte[]> embedded = unpack(entry);
                roots.add(name -> Optional.ofNullable(embedded.get(name)));
            } else {
                String folder = root.equals(".") || root.isEmpty() ? "" : root + "/";
                roots.add(name -> read(folder + name));
            }
        }
    }

    /** Whether it has a component, and uses slf4j or embeds a library. */
    static boolean needsOwnLoader(File file) throws IOException {
        try (JarFile jar = new JarFile(file, false)) {
            return header(jar, CAPABILITIES).contains(Provides.NAMESPACE)
                    && (usesSlf4j(HeaderClause.parse(header(jar, IMPORTS)))
                            || !List.of("", ".").contains(header(jar, CLASS_PATH)));
        }
    }

    /** Returns the packages that a jar exports, and leaves it closed. */
    static List<HeaderClause> exportsOf(File file) throws IOException {
        try (JarFile jar = new JarFile(file, false)) {
            return HeaderClause.parse(header(jar, "Export-Package"));
        }
    }

    private static boolean usesSlf4j(List<HeaderClause> imports) {
        return imports.stream().anyMatch(clause -> Slf4jRenaming.covers(clause.name()));
    }

    private static String header(JarFile jar, String name) throws IOException {
        Manifest manifest = jar.getManifest();
        return manifest == null
                ? ""
                : Objects.requireNonNullElse(manifest.getMainAttributes().getValue(name), "");
    }

    File file() {
        return file;
    }

    List<HeaderClause> imports() {
        return imports;
    }

    boolean exports(String name) {
        return exports.stream().anyMatch(clause -> clause.name().equals(name));
    }

    /** One that embeds its own slf4j does not import it. */
    boolean importsSlf4j() {
        return usesSlf4j(imports);
    }

    List<ComponentInfo> components() {
        try {
            return ComponentInfo.declaredIn(header(jar, CAPABILITIES), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns each file of that name on the bundle's own class path. */
    List<byte[]> find(String name) {
        return roots.stream().flatMap(root -> root.apply(name).stream()).toList();
    }

    private Optional<byte[]> read(String name) {
        JarEntry entry = jar.getJarEntry(name);
        if (entry == null) {
            return Optional.empty();
        }
        try (InputStream in = jar.getInputStream(entry)) {
            return Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + name + " in " + file, e);
        }
    }

    private Map<String, byte[]> unpack(JarEntry embedded) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (ZipInputStream in = new ZipInputStream(jar.getInputStream(embedded))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                files.put(entry.getName(), in.readAllBytes());
            }
        }
        return files;
    }
}
