package dev.muster.client.plugins;

import dev.muster.core.Component;
import dev.muster.core.Refusal;
import dev.muster.mca.ComponentInfo;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One bundle's class loader. It looks where a package is wired to, or else in the bundle, and last in its parent. */
final class BundleLoader extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final BundleJar jar;
    private final boolean renamesSlf4j;
    private final Map<String, ClassLoader> wires = new ConcurrentHashMap<>();

    /** Its name is the jar's, so that a stack trace shows the plug-in. */
    BundleLoader(BundleJar jar, ClassLoader parent) {
        super(jar.file().getName(), parent);
        this.jar = jar;
        renamesSlf4j = jar.importsSlf4j();
    }

    BundleJar jar() {
        return jar;
    }

    void wire(String packageName, ClassLoader exporter) {
        if (!exporter.equals(this)) {
            wires.put(packageName, exporter);
        }
    }

    Component instantiate(ComponentInfo component) {
        try {
            return loadClass(component.className())
                    .asSubclass(Component.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError | ClassCastException e) {
            throw new Refusal(
                    "a Java rank cannot load " + component.fullName() + " (" + jar.file() + "): "
                            + Objects.requireNonNullElse(e.getCause(), e),
                    "Tell its author, or leave it out with --mca " + component.framework() + " ^" + component.name()
                            + ".");
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        String packageName = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
        ClassLoader exporter =
                Slf4jRenaming.isRenamed(packageName) ? Component.class.getClassLoader() : wires.get(packageName);
        if (exporter != null) {
            return exporter.loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            List<byte[]> own = isShared(packageName) ? List.of() : jar.find(name.replace('.', '/') + ".class");
            if (!own.isEmpty()) {
                byte[] code = renamesSlf4j ? Slf4jRenaming.apply(own.getFirst()) : own.getFirst();
                return defineClass(name, code, 0, code.length);
            }
        }
        return super.loadClass(name, resolve);
    }

    /** A bundle may embed a copy of a package that it imports. Only one that it also exports is its own to serve. */
    private boolean isShared(String packageName) {
        return packageName.startsWith("java.")
                || (!jar.exports(packageName)
                        && jar.imports().stream()
                                .anyMatch(clause -> clause.name().equals(packageName)));
    }

    @Override
    public @Nullable URL getResource(String name) {
        try {
            Enumeration<URL> all = getResources(name);
            return all.hasMoreElements() ? all.nextElement() : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        ClassLoader exporter =
                wires.get(name.substring(0, Math.max(name.lastIndexOf('/'), 0)).replace('/', '.'));
        if (exporter != null) {
            return exporter.getResources(name);
        }
        List<URL> own = new ArrayList<>();
        for (byte[] content : jar.find(name)) {
            own.add(urlOf(own.size(), name, content));
        }
        return own.isEmpty() ? super.getResources(name) : Collections.enumeration(own);
    }

    /** The JDK has no URL for a file in an embedded jar. */
    private URL urlOf(int index, String name, byte[] content) throws IOException {
        URLStreamHandler handler = new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL address) {
                return new URLConnection(address) {
                    @Override
                    public void connect() {
                        connected = true;
                    }

                    @Override
                    public InputStream getInputStream() {
                        return new ByteArrayInputStream(content);
                    }
                };
            }
        };
        try {
            return URL.of(
                    new URI("plugin", null, jar.file().getAbsolutePath() + "!" + index + "/" + name, null), handler);
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
