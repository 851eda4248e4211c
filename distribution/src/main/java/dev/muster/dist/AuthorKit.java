package dev.muster.dist;

import dev.muster.posix.child.ScratchFolders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Makes what a component's author needs, which an installation holds in {@code share/muster}: the API as a Maven
 * repository with sources, its Javadoc, and the examples. The library for Java ranks goes with them.
 */
public record AuthorKit(String version, Path root, Path kit) {
    private static final String CLIENT_JAR = "muster-client.jar";

    /** Takes the version, the root of the built source tree, and the folder to make. */
    public static void main(String[] arguments) throws IOException, NoSuchAlgorithmException {
        new AuthorKit(arguments[0], Path.of(arguments[1]).normalize(), Path.of(arguments[2])).make();
    }

    private void make() throws IOException, NoSuchAlgorithmException {
        ScratchFolders.remove(kit.resolve("maven").toFile());
        publish(root.resolve("pom.xml"), "muster", ".pom");
        List<Path> sources = new ArrayList<>();
        for (Path module : apiModules()) {
            String artifact = "muster-" + module.getFileName();
            Path java = module.resolve("src/main/java");
            Path sourcesJar = module.resolve("target/sources.jar");
            run("jar", List.of("-c", "-M", "-f", sourcesJar.toString(), "-C", java.toString(), "."));
            if (module.endsWith("client")) {
                publishClient(module);
            } else {
                publish(module.resolve("pom.xml"), artifact, ".pom");
                publish(jarOf(module), artifact, ".jar");
            }
            publish(sourcesJar, artifact, "-sources.jar");
            sources.addAll(apiSources(module));
        }
        // They are no API, but the testkit runs components on them.
        for (String name : List.of("framework/posix", "components/odls-spawn")) {
            Path module = root.resolve(name);
            publish(module.resolve("pom.xml"), "muster-" + module.getFileName(), ".pom");
            publish(jarOf(module), "muster-" + module.getFileName(), ".jar");
        }
        copyExamples();
        buildJavaExamples();
        document(sources);
        Path packed = kit.resolveSibling("javadoc.jar");
        run(
                "jar",
                List.of(
                        "-c",
                        "-M",
                        "-f",
                        packed.toString(),
                        "-C",
                        kit.resolve("javadoc").toString(),
                        "."));
        publish(packed, "muster-client", "-javadoc.jar");
    }

    /** The client's jar holds all that it needs, so its pom names no dependency. */
    private void publishClient(Path module) throws IOException, NoSuchAlgorithmException {
        Path jar = module.resolve("target").resolve(CLIENT_JAR);
        Path pom = Files.writeString(kit.resolveSibling("client.pom"), """
                <project xmlns="http://maven.apache.org/POM/4.0.0">
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>dev.muster</groupId>
                  <artifactId>muster-client</artifactId>
                  <version>%s</version>
                </project>
                """.formatted(version));
        publish(pom, "muster-client", ".pom");
        publish(jar, "muster-client", ".jar");
        Files.copy(jar, kit.resolve(CLIENT_JAR), StandardCopyOption.REPLACE_EXISTING);
    }

    /** Sources and classes side by side, so that the folder is a class path. */
    private void buildJavaExamples() throws IOException {
        Path folder = Files.createDirectories(kit.resolve("examples/java"));
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-cp", kit.resolve(CLIENT_JAR).toString()));
        for (Path source : filesUnder(root.resolve("distribution/examples/java"))) {
            arguments.add(
                    Files.copy(source, folder.resolve(source.getFileName())).toString());
        }
        run("javac", arguments);
    }

    /** The modules on the class path that export a package which is not marked as internal. */
    private List<Path> apiModules() throws IOException {
        List<Path> modules = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toRealPath();
            if (path.startsWith(root.resolve("framework").toRealPath())) {
                Path module = path.resolve("../..").normalize();
                if (!apiSources(module).isEmpty()) {
                    modules.add(module);
                }
            }
        }
        return modules;
    }

    private static List<Path> apiSources(Path module) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path source : filesUnder(module.resolve("src/main/java"))) {
            String annotations = Files.readString(source.resolveSibling("package-info.java"));
            if (annotations.contains("@Export") && !annotations.contains("muster=internal")) {
                sources.add(source);
            }
        }
        return sources;
    }

    private Path jarOf(Path module) {
        return module.resolve("target/muster-" + module.getFileName() + "-" + version + ".jar");
    }

    private void publish(Path file, String artifact, String ending) throws IOException, NoSuchAlgorithmException {
        Path folder = Files.createDirectories(kit.resolve("maven/dev/muster/" + artifact + "/" + version));
        Path copy = Files.copy(file, folder.resolve(artifact + "-" + version + ending));
        // Maven warns of a file without one.
        byte[] checksum = MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(copy));
        Files.writeString(Path.of(copy + ".sha1"), HexFormat.of().formatHex(checksum));
    }

    private void copyExamples() throws IOException {
        ScratchFolders.remove(kit.resolve("examples").toFile());
        Path mpi = Files.createDirectories(kit.resolve("examples/mpi"));
        for (Path source : filesUnder(root.resolve("distribution/examples/mpi"))) {
            Files.copy(source, mpi.resolve(source.getFileName()));
        }
        Path examples = root.resolve("distribution/examples");
        for (String name : Inventory.filesIn(examples)) {
            String project = name.substring(0, name.indexOf('/'));
            if (Files.exists(examples.resolve(project).resolve("pom.xml")) && !name.startsWith(project + "/target/")) {
                Path copy = kit.resolve("examples").resolve(name);
                Files.createDirectories(copy.getParent());
                Files.copy(examples.resolve(name), copy);
            }
        }
    }

    /** Javadoc takes seconds, so pages that are newer than every source stay.  */
    private void document(List<Path> sources) throws IOException {
        File pages = kit.resolve("javadoc").toFile();
        long written = new File(pages, "index.html").lastModified();
        if (sources.stream().allMatch(source -> source.toFile().lastModified() < written)) {
            return;
        }
        ScratchFolders.remove(pages);

        List<String> arguments = new ArrayList<>(
                List.of("-quiet", "-notimestamp", "--no-fonts", "-Xdoclint:all,-missing", "-d", pages.toString()));
        arguments.addAll(List.of("-doctitle", "Muster " + version, "-cp", System.getProperty("java.class.path")));
        sources.forEach(source -> arguments.add(source.toString()));
        run("javadoc", arguments);
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        return Inventory.filesIn(folder).stream().map(folder::resolve).toList();
    }

    private static void run(String tool, List<String> arguments) throws IOException {
        if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments.toArray(String[]::new))
                != 0) {
            throw new IOException(tool + " failed");
        }
    }
}
