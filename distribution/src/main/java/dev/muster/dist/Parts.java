package dev.muster.dist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a distribution is made from: the source tree's build, or an installation.
 *
 * @param bundles the jars, by symbolic name
 * @param files those that every distribution has unchanged, by their paths in it
 */
record Parts(String version, Path bootJar, Map<String, Path> bundles, Path features, Map<String, Path> files) {
    static final String FEATURES = "share/muster/features";

    static Parts ofInstallation(Path home, String version) throws IOException {
        List<Path> jars = new ArrayList<>();
        Map<String, Path> files = new TreeMap<>();
        for (String name : Inventory.read(home)) {
            if (name.matches("lib/[^/]*\\.jar")) {
                jars.add(home.resolve(name));
            } else if (!name.matches("(lib|runtime)/.*|plugins/.*\\.jar")
                    && !SiteParameters.FILES.contains(name)
                    && !DialectCommands.isWritten(name)) {
                files.put(name, home.resolve(name));
            }
        }
        Path bootJar = home.resolve("lib").resolve(LibFolder.BOOT_JAR);
        jars.remove(bootJar);
        return new Parts(version, bootJar, bySymbolicName(jars), home.resolve(FEATURES), files);
    }

    static Map<String, Path> bySymbolicName(List<Path> jars) throws IOException {
        Map<String, Path> bundles = new HashMap<>();
        for (Path jar : jars) {
            bundles.put(LibFolder.symbolicName(LibFolder.headers(jar)), jar);
        }
        return bundles;
    }

    void copyFilesTo(Path home) throws IOException {
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Path copy = home.resolve(file.getKey());
            Files.createDirectories(copy.getParent());
            Files.copy(file.getValue(), copy, LinkOption.NOFOLLOW_LINKS);
        }
    }
}
