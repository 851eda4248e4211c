package dev.muster.installed;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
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

    /** The packages that an ordinary job's components import, which the system bundle exports where there is no plug-in. */
    public static final String HOST_PACKAGES = "Host-Packages";

    /** The packages that only the other components import. One bundle exports them, once such a component is used. */
    public static final String OTHER_PACKAGES = "Other-Packages";

    private final Manifest manifest;
    private final Map<String, IndexedBundle> bundles = new LinkedHashMap<>();

    BundleIndex(Path home) {
        try (InputStream in = new FileInputStream(home.resolve(FILE).toFile());
                InputStream list =
                        new FileInputStream(home.resolve(IndexedBundle.FILE).toFile())) {
            manifest = new Manifest(in);
            for (IndexedBundle bundle : new WireReader(Bytes.wrap(list.readAllBytes())).list(IndexedBundle::read)) {
                bundles.put(bundle.jar(), bundle);
            }
        } catch (IOException | IndexOutOfBoundsException e) {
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
