package dev.muster.dist;

import dev.muster.core.TextFile;
import dev.muster.posix.ScratchFolders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the unpacked installation, its start-up cache and its archive, from the jars on its own class path. */
public final class Assembler {
    private Assembler() {}

    /** Takes the version, the boot jar, the folder of features, the folder of fixed files, and the folder to make. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        String version = arguments[0];
        Path home = Path.of(arguments[4]);
        Path stamp = Path.of(home + ".built");
        Files.deleteIfExists(stamp);
        ScratchFolders.remove(home.toFile());
        copyTree(Path.of(arguments[3]), home);
        Files.createDirectories(home.resolve("share"));
        copyTree(home.resolveSibling("author-kit"), home.resolve("share/muster"));

        Library library = new Library(home, version);
        library.addBootJar(Path.of(arguments[1]));
        Map<String, Path> available = bundlesOnClassPath();
        for (TextFile.Line line : featureLines(Path.of(arguments[2]))) {
            Path jar = available.get(line.uncommented());
            if (jar == null) {
                throw line.refusal("there is no bundle " + line.text(), "Add it to the distribution's dependencies.");
            }
            library.addBundle(jar);
        }
        library.finish();

        if (run(home, home.resolve("libexec/make-cache").toString()) != 0) {
            System.err.println("The start-up cache could not be made, so this Muster starts slowly.");
        }
        String archive = home + "-" + version + ".tar.gz";
        if (run(
                        home,
                        "tar",
                        "-c",
                        "-I",
                        "gzip -1",
                        "-f",
                        archive,
                        "-C",
                        "..",
                        home.getFileName().toString())
                != 0) {
            throw new IOException("tar could not write " + archive);
        }
        Files.createFile(stamp);
    }

    private static List<TextFile.Line> featureLines(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".feature"))
                    .sorted()
                    .flatMap(file -> TextFile.read("feature", file.toString()).stream())
                    .toList();
        }
    }

    private static Map<String, Path> bundlesOnClassPath() throws IOException {
        Map<String, Path> bundles = new HashMap<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                bundles.put(Library.symbolicName(Library.headers(Path.of(entry))), Path.of(entry));
            }
        }
        return bundles;
    }

    private static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private static int run(Path folder, String... command) throws IOException, InterruptedException {
        ProcessBuilder process =
                new ProcessBuilder(command).directory(folder.toFile()).inheritIO();
        process.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return process.start().waitFor();
    }
}
