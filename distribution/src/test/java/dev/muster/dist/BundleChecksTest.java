package dev.muster.dist;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundleChecksTest {
    @TempDir
    Path folder;

    private final Map<Path, String> bundles = new LinkedHashMap<>();

    private void add(String name, String header, String value) throws IOException {
        Manifest manifest = new Manifest();
        Map.of("Manifest-Version", "1.0", "Bundle-ManifestVersion", "2", "Bundle-SymbolicName", name, header, value)
                .forEach(manifest.getMainAttributes()::putValue);
        new JarOutputStream(Files.newOutputStream(folder.resolve(name)), manifest).close();
        bundles.put(folder.resolve(name), name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            absent              | mine needs the package absent, which no bundle of this distribution has
            api;version="[2,3)" | mine needs the package api in version 2.0.0 up to but not 3.0.0, and this distribution has 1.2.0
            inner               | mine needs the package inner, which is internal to Muster
            """)
    void whatDoesNotResolveIsNamed(String imported, String expected) throws IOException {
        add("theirs", "Export-Package", "api;version=1.2,inner;muster=internal;mandatory:=muster");
        add("mine", "Import-Package", imported);
        assertThatThrownBy(() -> ResolveCheck.run(bundles, "library", folder.resolve("storage")))
                .hasMessageStartingWith(expected);
    }

    @Test
    void componentsMustBeEnoughAndDistinct() throws IOException {
        String component = "dev.muster.component;class=X;framework=ras;name=x;priority:Long=1";
        add("one", "Provide-Capability", component);
        assertThatThrownBy(() -> ComponentCheck.run(bundles)).hasMessageContaining("has no rmaps component");
        add("two", "Provide-Capability", component);
        assertThatThrownBy(() -> ComponentCheck.run(bundles))
                .hasMessageContaining("one and two both have the ras component 'x'");
    }
}
