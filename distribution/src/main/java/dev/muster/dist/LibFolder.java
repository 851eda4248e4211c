package dev.muster.dist;

import dev.muster.installed.BundleIndex;
import dev.muster.installed.IndexedBundle;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** An installation's {@code lib} folder: the jars, the index of their manifests, and the class path. */
final class LibFolder {
    static final String FELIX = "org.apache.felix.framework";
    static final String BOOT_JAR = "dev.muster.boot.jar";

    /** What the symbolic names of Muster's own bundles start with. */
    static final String OWN = "dev.muster.";

    private static final List<String> INDEXED_HEADERS = List.of(
            "Bundle-ManifestVersion",
            "Bundle-SymbolicName",
            "Bundle-Version",
            "Export-Package",
            "Import-Package",
            "Provide-Capability",
            "Require-Capability");

    private final Path home;
    private final Manifest index = new Manifest();
    private final List<String> classPath = new ArrayList<>();
    private final BundleList bundles = new BundleList();
    private final CRC32 build = new CRC32();
    private final List<String> libraryPackages = new ArrayList<>();

    LibFolder(Path home, String version) throws IOException {
        this.home = home;
        Files.createDirectory(home.resolve("lib"));
        index.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        index.getMainAttributes().putValue(BundleIndex.VERSION, version);
    }

    static Attributes headers(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return Objects.requireNonNullElse(file.getManifest(), new Manifest())
                    .getMainAttributes();
        }
    }

    static String symbolicName(Attributes headers) {
        return Objects.requireNonNullElse(headers.getValue("Bundle-SymbolicName"), "")
                .split(";", -1)[0];
    }

    void addBootJar(Path jar) throws IOException {
        copy(jar, BOOT_JAR);
    }

    void addBundle(Path jar) throws IOException {
        Attributes headers = headers(jar);
        String name = symbolicName(headers);
        copy(jar, name + ".jar");
        if (name.startsWith(OWN)) {
            Map<String, String> indexed = new TreeMap<>();
            for (String header : INDEXED_HEADERS) {
                if (headers.getValue(header) != null) {
                    indexed.put(header, forOneClassPath(headers.getValue(header)));
                }
            }
            bundles.add(name + ".jar", indexed);
        } else if (!name.equals(FELIX)) {
            libraryPackages.add(forOneClassPath(headers.getValue("Export-Package")));
        }
    }

    List<Path> jars() {
        return classPath.stream().map(home.resolve("lib")::resolve).toList();
    }

    String libraryPackages() {
        return String.join(",", libraryPackages);
    }

    void finish() throws IOException {
        index.getMainAttributes().putValue(BundleIndex.HOST_PACKAGES, bundles.usualImports());
        index.getMainAttributes().putValue(BundleIndex.OTHER_PACKAGES, bundles.otherImports());
        index.getMainAttributes().putValue(BundleIndex.LIBRARY_PACKAGES, libraryPackages());
        try (OutputStream out = Files.newOutputStream(home.resolve(BundleIndex.FILE))) {
            index.write(out);
        }
        Files.write(home.resolve(IndexedBundle.FILE), bundles.encode());
        Path cache = Files.createDirectory(home.resolve("lib/cache"));
        Path joined = cache.resolve(Long.toHexString(build.getValue()) + ".jar");
        JoinedJar.write(jars(), joined);
        // A jar with any other time has been replaced. Whole seconds, which is what tar keeps.
        FileTime made = FileTime.from(Files.getLastModifiedTime(joined).to(TimeUnit.SECONDS), TimeUnit.SECONDS);
        Files.setLastModifiedTime(joined, made);
        for (Path jar : jars()) {
            Files.setLastModifiedTime(jar, made);
        }
        // With these, make-cache tells jars that were only copied from ones that have changed.
        Files.writeString(
                cache.resolve("sums"),
                Tool.run(
                                home.resolve("lib"),
                                Stream.concat(Stream.of("sha256sum"), classPath.stream())
                                        .toList()) + "\n");
        // The launcher script reads this: what names the start-up cache, and then the jars.
        Files.write(
                home.resolve("lib/classpath"),
                List.of(Long.toHexString(build.getValue()), String.join(" ", classPath)));
    }

    /**
     * Drops "uses" constraints and ranges of versions. They choose among versions of a package, of which one class path
     * has only one, and Felix would spend time on them at each start.
     */
    private static String forOneClassPath(String header) {
        return header.replaceAll(";uses:=(\"[^\"]*\"|[^;,]*)|;version=\"\\[[^\"]*\"", "")
                // Only Java ranks look components up this way.
                .replaceAll(",osgi\\.serviceloader;[^,]*", "");
    }

    private void copy(Path jar, String name) throws IOException {
        byte[] content = Files.readAllBytes(jar);
        build.update(content);
        Files.write(home.resolve("lib").resolve(name), content);
        classPath.add(name);
    }
}
