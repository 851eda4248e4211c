package dev.muster.installed;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.connect.ConnectContent;
import org.osgi.framework.connect.ConnectModule;
import org.osgi.framework.connect.ModuleConnector;

/** Presents the built-in bundles to Felix with their classes on the class path, where the AOT cache serves them. */
final class ClassPathConnector implements ModuleConnector {
    private final Map<String, IndexedBundle> bundles;

    private final boolean forPlugins;

    ClassPathConnector(Map<String, IndexedBundle> bundles, boolean forPlugins) {
        this.forPlugins = forPlugins;
        this.bundles = bundles;
    }

    @Override
    public Optional<ConnectModule> connect(String location) {
        IndexedBundle bundle = bundles.get(location);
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
