package dev.muster.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Refusal;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.Manifest;

/** What is known of an installation from when it was built. */
public final class BundleIndex {
    public static final String FILE = "lib/bundles.index";
    public static final String VERSION = "Muster-Version";

    /** The packages of the libraries, which stay on the class path and which the system bundle exports. */
    public static final String LIBRARY_PACKAGES = "Library-Packages";

    /** The packages of the JDK that built-in bundles import. */
    public static final String JDK_PACKAGES = "Jdk-Packages";

    private final Manifest manifest;
    private final Map<String, IndexedBundle> bundles = new LinkedHashMap<>();

    BundleIndex(Path home) {
        try (InputStream in = new FileInputStream(home.resolve(FILE).toFile());
                InputStream list =
                        new FileInputStream(home.resolve(IndexedBundle.FILE).toFile())) {
            manifest = new Manifest(in);
            for (String line : new String(list.readAllBytes(), UTF_8).strip().split("\n", -1)) {
                IndexedBundle bundle = IndexedBundle.parse(line);
                bundles.put(bundle.jar(), bundle);
            }
        } catch (IOException e) {
            throw new Refusal("the installation is damaged: " + e.getMessage(), "Unpack or build it again.");
        }
    }

    String value(String name) {
        return manifest.getMainAttributes().getValue(name);
    }

    /** By the names of their jars. */
    Map<String, IndexedBundle> bundles() {
        return bundles;
    }
}
