package dev.muster.installed;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.Constants;
import org.osgi.framework.connect.ConnectContent;
import org.osgi.framework.connect.ConnectModule;
import org.osgi.framework.connect.ModuleConnector;

/** Presents the built-in bundles to Felix with their classes on the class path, where the AOT cache serves them. */
final class ClassPathConnector implements ModuleConnector {
    /** The location of the bundle that exports {@link BundleIndex#OTHER_PACKAGES}. */
    private static final String OTHER_API = "dev.muster.other-api";

    private final BundleIndex index;
    private final boolean forPlugins;

    ClassPathConnector(BundleIndex index, boolean forPlugins) {
        this.forPlugins = forPlugins;
        this.index = index;
    }

    /** Returns the locations of the bundles that export what this one imports, and that are not there from the start. */
    List<String> exportersFor(String location) {
        IndexedBundle bundle = index.bundles().get(location);
        return !forPlugins && bundle != null && bundle.importsOthers() ? List.of(OTHER_API) : List.of();
    }

    @Override
    public Optional<ConnectModule> connect(String location) {
        if (location.equals(OTHER_API)) {
            return Optional.of(() -> new Content(Map.of(
                    Constants.BUNDLE_MANIFESTVERSION,
                    "2",
                    Constants.BUNDLE_SYMBOLICNAME,
                    OTHER_API,
                    Constants.EXPORT_PACKAGE,
                    index.value(BundleIndex.OTHER_PACKAGES))));
        }
        IndexedBundle bundle = index.bundles().get(location);
        return bundle == null ? Optional.empty() : Optional.of(() -> new Content(bundle.headers(forPlugins)));
    }

    @Override
    public void initialize(File storage, Map<String, String> configuration) {}

    @Override
    public Optional<BundleActivator> newBundleActivator() {
        return Optional.empty();
    }

    private record Content(Map<String, String> headers) implements ConnectContent {
        @Override
        public Optional<Map<String, String>> getHeaders() {
            return Optional.of(headers);
        }

        @Override
        public Optional<ClassLoader> getClassLoader() {
            return Optional.of(ClassLoader.getSystemClassLoader());
        }

        @Override
        public Iterable<String> getEntries() {
            return List.of();
        }

        @Override
        public Optional<ConnectEntry> getEntry(String path) {
            return Optional.empty();
        }

        @Override
        public void open() {}

        @Override
        public void close() {}
    }
}
