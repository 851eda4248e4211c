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
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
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
    private final FutureTask<Map<String, IndexedBundle>> bundles;

    BundleIndex(Path home) {
        // Felix starts meanwhile, which needs only the manifest.
        bundles = new FutureTask<>(() -> readBundles(home));
        new Thread(bundles, "muster-index").start();
        try (InputStream in = new FileInputStream(home.resolve(FILE).toFile())) {
            manifest = new Manifest(in);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private static Map<String, IndexedBundle> readBundles(Path home) throws IOException {
        Map<String, IndexedBundle> byJar = new LinkedHashMap<>();
        try (InputStream list =
                new FileInputStream(home.resolve(IndexedBundle.FILE).toFile())) {
            for (IndexedBundle bundle : new WireReader(Bytes.wrap(list.readAllBytes())).list(IndexedBundle::read)) {
                byJar.put(bundle.jar(), bundle);
            }
        }
        return byJar;
    }

    private static Refusal damaged(Throwable why) {
        return new Refusal("the installation is damaged: " + why.getMessage(), "Unpack or build it again.");
    }

    String value(String name) {
        return manifest.getMainAttributes().getValue(name);
    }

    /** By the names of their jars. */
    Map<String, IndexedBundle> bundles() {
        try {
            return bundles.get();
        } catch (ExecutionException e) {
            throw damaged(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
