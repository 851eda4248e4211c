package dev.muster.client.plugins;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;

/**
 * The class path as {@code ServiceLoader} is to see it. A bundle there that uses slf4j or embeds a library cannot work
 * in the application's class loader, so it is hidden and gets a loader of its own.
 */
final class ClassPathServices extends ClassLoader {
    private final ClassLoader application;
    private final List<BundleLoader> bundles = new ArrayList<>();

    ClassPathServices(ClassLoader application) {
        super(application);
        this.application = application;
    }

    /** Those that have been hidden. */
    List<BundleLoader> bundles() {
        return bundles;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> lists = Collections.list(super.getResources(name));
        // A single list is the library's own.
        if (lists.size() > 1) {
            for (URL list : List.copyOf(lists)) {
                Optional<File> file = jarOf(list);
                if (file.isPresent() && BundleJar.needsOwnLoader(file.get())) {
                    bundles.add(new BundleLoader(new BundleJar(file.get()), application));
                    lists.removeIf(other -> other.toString().equals(list.toString()));
                }
            }
        }
        return Collections.enumeration(lists);
    }

    private static Optional<File> jarOf(URL resource) throws IOException {
        try {
            return resource.openConnection() instanceof JarURLConnection jar
                            && jar.getJarFileURL().getProtocol().equals("file")
                    ? Optional.of(new File(jar.getJarFileURL().toURI()))
                    : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }
}
