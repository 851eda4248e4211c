package dev.muster.dist;

import dev.muster.posix.child.ScratchFolders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds the default distribution, from the source tree and the jars on its own class path. */
public final class Assembler {
    private Assembler() {}

    /** Takes the version, the boot jar, the folder of features, the folder of fixed files, and the folder to make. */
    public static void main(String[] arguments) throws IOException {
        String version = arguments[0];
        Path home = Path.of(arguments[4]);
        Path stamp = Path.of(home + ".built");
        Path module = home.resolve("../..").normalize();
        for (Path old : List.of(stamp, home, Path.of(home + "-" + version + ".tar.gz"))) {
            ScratchFolders.remove(old.toFile());
        }
        Map<String, Path> files = new TreeMap<>();
        addTree(Path.of(arguments[3]), "", files);
        addTree(home.resolveSibling("author-kit"), "share/muster/", files);
        addTree(Path.of(arguments[2]), Parts.FEATURES + "/", files);
        addTree(module.resolve("examples/sites"), "share/muster/sites/", files);
        files.putAll(Manual.prepare(module.resolveSibling("docs"), home.resolveSibling("manual")));
        files.put("share/muster/sites/default.site", module.resolve("default.site"));
        Parts parts = new Parts(version, Path.of(arguments[1]), bundlesOnClassPath(), Path.of(arguments[2]), files);
        Distribution.build(parts, module.resolve("default.site"), home, false, System.err::println);
        Files.createFile(stamp);
        // The Felix that checked the components has a thread of its own.
        System.exit(0);
    }

    private static Map<String, Path> bundlesOnClassPath() throws IOException {
        return Parts.bySymbolicName(
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .filter(entry -> entry.endsWith(".jar"))
                        .map(Path::of)
                        .toList());
    }

    private static void addTree(Path from, String prefix, Map<String, Path> files) throws IOException {
        Inventory.filesIn(from).forEach(name -> files.put(prefix + name, from.resolve(name)));
    }
}
