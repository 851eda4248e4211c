package dev.muster.boot;

import dev.muster.core.Refusal;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Manifest;

/**
 * The manifests of an installation's bundles in one file, made when it is built, so that starting opens none of them.
 * Each section is named after a jar and holds its OSGi headers.
 */
public final class BundleIndex {
    public static final String FILE = "lib/bundles.index";
    public static final String VERSION = "Muster-Version";

    /** The packages of the libraries, which stay on the class path and which the system bundle exports. */
    public static final String LIBRARY_PACKAGES = "Library-Packages";

    /** The packages of the JDK that built-in bundles import. */
    public static final String JDK_PACKAGES = "Jdk-Packages";

    private final Manifest manifest;

    BundleIndex(Path home) {
        try (InputStream in = new FileInputStream(home.resolve(FILE).toFile())) {
            manifest = new Manifest(in);
        } catch (IOException e) {
            throw new Refusal("the installation is damaged: " + e.getMessage(), "Unpack or build it again.");
        }
    }

    String value(String name) {
        return manifest.getMainAttributes().getValue(name);
    }

    /** Returns each bundle's headers, by the name of its jar. */
    Map<String, Map<String, String>> bundles() {
        Map<String, Map<String, String>> bundles = new TreeMap<>();
        manifest.getEntries().forEach((jar, attributes) -> {
            Map<String, String> headers = new HashMap<>();
            attributes.forEach((name, value) -> headers.put(name.toString(), value.toString()));
            bundles.put(jar, headers);
        });
        return bundles;
    }
}
