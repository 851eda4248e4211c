package dev.muster.dist;

import dev.muster.posix.ScratchFolders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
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
        Path fixed = home.resolveSibling("fixed-files");
        Path module = home.resolve("../..").normalize();
        for (Path old : List.of(stamp, home, Path.of(home + "-" + version + ".tar.gz"), fixed)) {
            ScratchFolders.remove(old.toFile());
        }
        copyTree(Path.of(arguments[3]), fixed);
        copyTree(home.resolveSibling("author-kit"), fixed.resolve("share/muster"));
        copyTree(Path.of(arguments[2]), fixed.resolve(Parts.FEATURES));
        copyTree(module.resolve("examples/sites"), fixed.resolve("share/muster/sites"));
        Files.copy(module.resolve("default.site"), fixed.resolve("share/muster/sites/default.site"));

        Map<String, Path> files = new TreeMap<>();
        Inventory.filesIn(fixed).forEach(name -> files.put(name, fixed.resolve(name)));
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

    private static void copyTree(Path from, Path to) throws IOException {
        for (String name : Inventory.filesIn(from)) {
            Files.createDirectories(to.resolve(name).getParent());
            Files.copy(from.resolve(name), to.resolve(name), LinkOption.NOFOLLOW_LINKS);
        }
    }
}
