package dev.muster.sim;

import dev.muster.core.Component;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The components on the test's class path, some of which a test may replace with broken ones. */
final class ClassPathCatalog implements Catalog {
    private final List<ComponentInfo> components = new ArrayList<>();
    private UnaryOperator<Component> replacement = component -> component;

    ClassPathCatalog() {
        for (URL manifest :
                getClass().getClassLoader().resources(JarFile.MANIFEST_NAME).toList()) {
            try (InputStream in = manifest.openStream()) {
                String header = new Manifest(in).getMainAttributes().getValue("Provide-Capability");
                components.addAll(ComponentInfo.declaredIn(Objects.requireNonNullElse(header, ""), ""));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Replaces every component of a framework with what the function makes of it. */
    <T extends Component> ClassPathCatalog replacing(Class<T> framework, UnaryOperator<T> broken) {
        replacement =
                component -> framework.isInstance(component) ? broken.apply(framework.cast(component)) : component;
        return this;
    }

    @Override
    public List<ComponentInfo> components() {
        return components;
    }

    @Override
    public Component load(ComponentInfo component) {
        try {
            return replacement.apply(Class.forName(component.className())
                    .asSubclass(Component.class)
                    .getConstructor()
                    .newInstance());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
