package dev.muster.itests.osgi;

import dev.muster.itests.support.Muster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** One of Muster's own bundles in the built distribution, so that a new one is tested without being listed. */
public record InstalledBundle(String name, Path jar, Attributes headers) {
    private static final Set<String> INTERNAL =
            Set.of("boot", "cli", "client", "dvm", "mca", "posix", "runtime", "server", "sim");
    private static final String PREFIX = "dev.muster.";

    /** Names are short: "core", "routed-tree". */
    public static List<InstalledBundle> all() {
        try (Stream<Path> files = Files.list(library(""))) {
            List<InstalledBundle> bundles = new ArrayList<>();
            for (Path jar : files.sorted().toList()) {
                String file = jar.getFileName().toString();
                if (file.startsWith(PREFIX)) {
                    try (JarFile open = new JarFile(jar.toFile())) {
                        String name = file.substring(PREFIX.length(), file.lastIndexOf('.'));
                        bundles.add(new InstalledBundle(
                                name, jar, open.getManifest().getMainAttributes()));
                    }
                }
            }
            return bundles;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path library(String file) {
        return Muster.HOME.resolve("lib").resolve(file);
    }

    public boolean isComponent() {
        return name.contains("-");
    }

    /** Core and the frameworks' interfaces. */
    public boolean isApi() {
        return !isComponent() && !INTERNAL.contains(name);
    }
}
