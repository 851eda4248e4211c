package dev.muster.sim;

import dev.muster.core.Component;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The components on the test's class path, and one grpcomm of the test's own, named "test". */
final class ClassPathCatalog implements Catalog {
    private final List<ComponentInfo> components = new ArrayList<>();
    private final Grpcomm own;

    ClassPathCatalog(Grpcomm own) {
        this.own = own;
        components.add(new ComponentInfo(Grpcomm.FRAMEWORK, "test", 0, "", "", ""));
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

    @Override
    public List<ComponentInfo> components() {
        return components;
    }

    @Override
    public Component load(ComponentInfo component) {
        try {
            return component.className().isEmpty()
                    ? own
                    : Class.forName(component.className())
                            .asSubclass(Component.class)
                            .getConstructor()
                            .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
